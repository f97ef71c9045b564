//! Loops over rayon's iterators. The oracle runs them in order.

pub const LOOPS: &str = r"
let @z: Vec<f64> = #s.par_iter().map(|@r| ^~\¬ @r * $I).collect(); let @s = @z;^ let mut @F = @s[k] * @s[7];^
let @z: Vec<f64> = (0..4_usize).into_par_iter().map(|@i| ^~\¬ $I).collect(); let mut @A = @z;^
let mut @S = s.to_vec(); @S.par_iter_mut().zip(#s.par_iter()).for_each(|(@z, @z1)| {~\¬ *@z = *@z * $I + @z1; });^
#V!.par_iter_mut().enumerate().for_each(|(@i, @z)| {^~\¬ ⟪*@z ‖+=‖ $I⟫; });
let mut @S = s.to_vec(); @S.par_chunks_mut(4).for_each(|@z| {~\¬ @z[0] = @z[@z.len() - 1] * $I; });^";

/// A sum's last bits depend on the threads, so it is only ever added to the result. `∑` is `sum::<f64>()`.
pub const SUMS: &str = r"
#s.par_iter().map(|@r| ^~\¬ @r * $I).∑
(0..s.len()).into_par_iter().map(|@x| ^~\¬ $I).∑
(0..s.len()).into_par_iter().map(|@x| {^~\¬ $Y $I }).∑
#s.par_iter().zip(#s1.par_iter()).map(|(@r, @r1)| ^~\¬ @r * @r1 * $I).∑
#s.par_iter().enumerate().filter(|(_, @z)| **@z > 0.2).map(|(@x, @r)| ^~\¬ @r * $I).∑
#s.par_windows(2).map(|@z| ~\¬ (@z[0] - @z[1]) * $I).∑
#s.par_chunks(4).map(|@z| ~\¬ dot(@z, &#v).sin() * $I).∑";

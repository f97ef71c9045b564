//! Loops over long sequences, in the shapes that the optimiser looks for. Lengths vary, so that lanes and
//! interleaved sums run both whole rounds and remainders.

/// What one iteration adds to a total.
pub const TERMS: &str = "
$X
($X * #f)
(#s[#x] * $X)
(#s[#x] * $X).sin()
(#s[#x] - $X).powi(2)
(#s[#x] * #s1[#x])
(#s[#w - 1] - 2.0 * #s[#w] + #s[#w + 1] * $X)
(#f * #f1).tanh()
$G
($X / (2.0 + #f * #f))
(#f / (1.0 + #s[#x].powi(2)).sqrt())
#hhelper($X, &#v, s, k)";

/// Statements that write no variable but their own.
pub const LOCALS: &str = "
let @f = $Z;^
let @f = $Z;^ let @f1 = $Z;^
let mut @z = 0.0_f64; for @i in 0..4 {^ ⟪@z ‖+=‖ #v[@i] * $Z⟫; } let @f = @z;^
let mut @z = 0.0_f64; for @x in 0..s.len() {^ ⟪@z ‖+=‖ $Z⟫; } let @f = @z;^
let (mut @z, mut @z1) = (0.0_f64, 1.0_f64); for @i in 0..4 {^ ⟪@z ‖+=‖ #v[@i] * @z1⟫; ⟪@z1 ‖*=‖ $X⟫; } let @f = @z;^
let mut @z = $X; for @j in (0..3).rev() {^ @z = @z * $X + #v[@j]; } let @f = @z;^
let mut @z = [0.0_f64; 4]; for @i in 0..4 {^ @z[@i] = $Z; } let @v = @z;^
let @z: Vec<f64> = (0..4).map(|@i| ^$Z).collect(); let @v = @z;^
let @f = soft_max(&#v);^
let @f = dot(&#s[#x / 2..#x / 2 + 4], &#v);^
if $X > 0.6 { #ucontinue; }";

pub const LOOPS: &str = r"
for @x in 0..s.len() {@u^ ⟪#F ‖+=‖ $Z⟫; }
for @x in 0..s.len() {@u^ $K $K }
for @w in 1..s.len() - 1 {@u^ $K ⟪#F ‖+=‖ $Z⟫; }
for @x in 0..s.len() {@u^ $Y ⟪#F ‖+=‖ $Z⟫; }
let mut @z = 0.0_f64; for @x in 0..s.len() {@u^ $Y ⟪@z ‖+=‖ $Z⟫; } let mut @F = @z;^
let mut @z = 0.0_f64; for @w in 1..s.len() - 1 {@u^ $Y $Y ⟪@z ‖-=‖ $Z⟫; } let mut @F = @z;^
let mut @z = 0.0_f64; for @x in 0..s.len() {^ $Y for @x1 in @x + 1..s.len() {@u^ let @f = #s[@x] - #s[@x1];^ ⟪@z ‖+=‖ (@f * $X).sin()⟫; } } let mut @F = @z;^
let mut @z = [0.0_f64; 4]; for @x in 0..s.len() {^ for @i in 0..4 {^ @z[@i] = $Z; } ⟪#F ‖+=‖ soft_max(&@z)⟫; }
let @z = (0..s.len()).map(|@x| ^$Z).sum::<f64>(); let mut @F = @z;^
let @z = #s.iter().zip(#s1.iter().skip(#i)).map(|(@r, @r1)| ^ @r * @r1 * $X).sum::<f64>(); let mut @F = @z;^
let mut @F = #s.windows(3).map(|@z| (@z[0] - @z[1] * @z[2]) * $X).sum::<f64>();^
let mut @z = -9.0_f64; for @x in 0..s.len() {@u^ $Y @z = @z.max($Z); } let mut @F = @z;^
for @x in 0..s.len() {@u^ let @z = $Z; if @z < #F { #F = @z; } }
for @x in 0..s.len() / 4 {^ let mut @z = 0.0_f64; for @z1 in 0..4 { ⟪@z ‖+=‖ #s[@x * 4 + @z1] * #v[@z1]⟫; } let @f = @z;^ ⟪#F ‖+=‖ (@f * $X).tanh()⟫; }
for @x in 0..s.len() / 2 {^ let mut @z = $X; for @z1 in 0..2 { ⟪@z ‖+=‖ #v[@z1] * #s[2 * @x + @z1]⟫; } let @f = @z;^ $K ⟪#F ‖+=‖ @f.sin()⟫; }
for @z in #s?.chunks_exact(4) { let @f = @z.iter().zip(#v.iter()).map(|(@z1, @z2)| @z1 * @z2).sum::<f64>();^ ⟪#F ‖+=‖ @f * $X⟫; }
for @x in 0..s.len() / 4 {^ let @f = dot(&#s[@x * 4..(@x + 1) * 4], &#v);^ ⟪#F ‖+=‖ (@f + $X).tanh()⟫; }
for @x in 0..s.len() - 5 {^ let @f = inner(&#s[@x..@x + 5], &#s1[1..]);^ $K ⟪#F ‖+=‖ @f.sin()⟫; }
let @z: Vec<Vec<f64>> = #s.chunks_exact(4).map(|@z1| @z1.to_vec()).collect(); for @z2 in &@z { let @f = dot(@z2, &#v);^ ⟪#F ‖+=‖ @f.sin() * $X⟫; }
let mut @S = vec![0.0_f64; s.len()]; for @z in 0..s.len() - 3 { for @z1 in 0..4 { ⟪@S[@z] ‖+=‖ #s[@z + @z1] * #v[@z1]⟫; } } ^
let mut @G = layer(&#s[..s.len() - 4], &#s[s.len() - 4..], &#v);^
let (@z, @z1) = #s.split_at(4); let mut @G = layer(@z1, &#s[#i..], &@z[..2]);^
let mut @F = dot(&#s[#i..6], &#s[3..]) * inner(&#s[..4], &#s[4..]);^
let @z: Vec<f64> = (0..s.len()).map(|@x| ^$Z).collect(); let mut @S = @z;^
let mut @S = s.to_vec();^ for @w in 1..s.len() - 1 {@u^ $K @S[@w] = $Z; }
let mut @S = s.to_vec();^ for @x in (0..s.len()).rev() {@u^ $K $K }
let mut @S = s.to_vec();^ { let (@z, @z1) = @S!.split_at_mut(4); add_scaled(@z1, $X, @z); } add_scaled(&mut @S[#i..], y0, s);
let mut @S = s.to_vec();^ let mut @z = @S.clone(); for _ in 0..3 { for @w in 1..s.len() - 1 {^ @z[@w] = @S[@w] + 0.1 * (@S[@w - 1] - @S[@w] * $X + @S[@w + 1]); } std::mem::swap(&mut @S, &mut @z); }
let mut @z = s.to_vec(); for @w in 1..s.len() - 1 {@u^ let @f = #S[@w] * (#S[@w - 1] - $X * #S[@w + 1]);^ @z[@w] = @f * (#S[@w] - 2.0 * #S[@w + 1]) * $X; } #S[1] = y0; let mut @S1 = @z;^
let mut @S = s.to_vec();^ let mut @z = @S.clone(); for _ in 0..2 { for @w in (1 + #i..s.len() - 1).rev() {^ @z[@w] = 0.2 * @S[@w] * (@S[@w - 1] - #f * @S[@w] + @S[@w + 1]) + $X; } std::mem::swap(&mut @S, &mut @z); }
let mut @S = s.to_vec();^ for @j in 0..3 { let @f = @S[@j].sin();^ for @x in #i..s.len() {^ ⟪@S[@x] ‖+=‖ @f * s[@x]⟫; } }
let mut @z = vec![vec![y0; 3]; s.len()]; for @x in #i..s.len() {^ ⟪@z[@x][2] ‖-=‖ $Z⟫; } let mut @F = @z[4][2] * @z[1][0];^
let mut @z = vec![vec![y0; 3]; s.len()]; for @x in 0..s.len() {^ @z[@x][1] = #s[@x] * $X; } let mut @F = @z[4][1] * @z[1][0];^
let mut @S = s.to_vec();^ #[checkpoint] for _ in 0..5 {¬ for @w in 1..s.len() - 1 {^ ⟪@S[@w] ‖+=‖ 0.1 * $Z.sin()⟫; } }
let mut @S = s.to_vec();^ let @z = s.len() / 3; for @j in 0..3 { for @z1 in @j + #i % 2..3 { let @f = @S[@z1 * @z + @j] * $X; for @z2 in @j..@z { ⟪@S[@z1 * @z + @z2] ‖-=‖ @f * @S[@j * @z + @z2]⟫; } } }";

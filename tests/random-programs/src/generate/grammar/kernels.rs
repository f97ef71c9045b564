//! Plain numerical loops, which the optimiser fuses, splits and turns around.

pub const LEAVES: &str = "
#f
#f
#F
(*#r)
#v[$J]
#v[$J]
#v[$J]
x[$J]
#m[$J][$J]
#p.u
#s[#x]
#s[#x]
#s[#x]
#s[#w - 1]
#s[#w + 1]";

pub const ARITHMETIC: &str = "
($X + $X)
($X - $X)
($X * $X)
($X * $X)
(#f * #f)
($n * $X)
(-$X)
($X / 2.0)
($X / (#f * #f + 1.0))
$X.powi(2)
$X.sin()
$X.tanh()
($X.sin() - #f.cos()).exp()
($X.abs() + 1.0).ln()
$X.max($X)
(if $X > 0.2 { $X } else { $X })
dot(&#v, &#v1)
#v.iter().zip(#v1.iter()).map(|(@r, @r1)| ^ @r * $X).sum::<f64>()
(0..3).map(|@j| ^$X).sum::<f64>()
#v.iter().copied().fold(-9.0, f64::max)";

pub const INDICES: &str = "
#i
#i
#i
#i
#i
#j + 1
#j + 1
#j + #n
2 * #n + #n1
3 - #i
0
3";

pub const STATEMENTS: &str = "
let @f = $X;^
let @f = $X;^
⟪#F ‖+=‖ $X⟫;
⟪#F ‖+=‖ $X⟫;
⟪#F ‖+=‖ $X⟫;
⟪#F ‖-=‖ $X⟫;
⟪#F ‖*=‖ $X⟫;
#F = #F + $X;
#F = $X;
#F = #F.max($X);
#F = $X.min(#F);
{ let @z = $X; if @z > #F { #F = @z; } }
#V[$J] = $X;
#V[$J] = $X;
⟪#V[$J] ‖+=‖ $X⟫;
⟪#V[$J] ‖*=‖ $X⟫;
⟪#M[$J][$J] ‖-=‖ $X⟫;
⟪#P.u ‖+=‖ $X⟫;
#S[#x] = $X;
⟪#S[#x] ‖+=‖ $X⟫;
⟪#S[#w + 1] ‖-=‖ $X⟫;
#G.push(y0 * #f);
if $X > 0.5 { #ucontinue; }
$s";

pub const LOOPS: &str = "
for @i in 0..4 {@u^ $K }
for @i in 0..x.len() {@u^ $K $K }
for @i in 0..4 {@u^ $K $K $K }
for @j in 0..3 {@u^ $K $K }
for @j in 0..#i {@u^ $K }
for @i in #i + 1..4 {@u^ $K $K }
for @i in (0..4).rev() {@u^ $K $K }
for @n in 0..2 { for @n1 in 0..2 {@u^ $K $K } }
for @r in #v?.iter() {@u^ $K $K }
for (@i, @R) in #V!.iter_mut().enumerate() {@u^ *@R = $X; }
let mut @F = 0.0_f64;^ for @i in 0..4 {^ ⟪@F ‖+=‖ $X⟫; }
let mut @F = $X;^ for @j in 0..3 {^ let @f = $X;^ ⟪@F ‖+=‖ @f * $X⟫; }
#[checkpoint] for @i in 0..4 {¬@u^ $K $K }
if $X > 0.1 { $K } else { $K }
std::mem::swap(&mut #A!, &mut #A1);";

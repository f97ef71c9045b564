//! Functions that are smooth where their spelling has a kink, a shortcut, an overflow or a pole.
//!
//! `⟦..⟧` is a block whose derivative the edge rules promise to be right at a tie, and `⟅..⟆` one where it may also be
//! NaN. The tables of spellings are functions of `u` and `w`.

/// At the inputs that aim at edges, these are often 0, 1, equal to each other or out of range.
pub const OPERANDS: &str = "
#f
#f
#F
(*#r)
#v[$J]
#v[$J]
x[$J]
x[$J]
#s[#x]
#s[#x]
#s[#x]
(#f - #v[$J])
(#v[$J] + #v1[$J])
(#f * #v[$J])
(#s[#x] - #f)
(#s[#x] * #f)";

pub const ARITHMETIC: &str = "
($E + $E)
($E - $E)
($E * $E)
$E.sin()
$E.tanh()
$G
$G
$G
$G";

/// A kink follows the first test of the same operands in its function. Operands that are mutable are like no others,
/// so there it is the spelling's own test.
pub const SPELLINGS: &str = "
({ let u = $E; let w = $E; ⟦$M⟧ })
({ let u: f64 = $E; let w: f64 = $E; ⟦$M⟧ })
({ let mut u: f64 = $E; let mut w: f64 = $E; ⟦$N⟧ })
({ let mut u = $E; let mut w = $E; ⟦$N⟧ })
({ let u = $E; let w = $E; $H })
({ let u: f64 = $E; let w: f64 = $E; $H })
({ let u = $E; let w = $E; $V })
({ let u: f64 = $E; let w: f64 = $E; $V })
$A";

pub const KINKS: &str = "
u.max(0.0) + (-u.abs()).exp().ln_1p()
u.max(0.0) - u * w + (1.0 + (-u.abs()).exp()).ln()
u.min(0.0) - (-u.abs()).exp().ln_1p()
u.max(w) + (-(u - w).abs()).exp().ln_1p()
u.max(w) + u.min(w)
u.max(w) * w.min(u)
f64::max(u, w).sin() + f64::min(u, w).sin()
2.0 * u.max(w) - (w - u).abs()
u.max(0.0) - (-u).max(0.0)
u.max(1.0) * u.min(1.0) * w
u.clamp(-1.0, 1.0) + (u - 1.0).max(0.0) + (u + 1.0).min(0.0)
u.abs().powi(2) * w
(u - w).abs() * (w - u).abs()
u.abs().cos()
u.max(0.0).powi(2) + u.min(0.0).powi(2)
u.max(0.0).powi(3) * w
u * u.abs()
u.hypot(w).powi(2)
let top = u.max(w); top + ((u - top).exp() + (w - top).exp()).ln()
let scale = u.abs().max(w.abs()).max(1.0); (u / scale + w / scale) * scale";

pub const TESTED_KINKS: &str = "
u.abs() * u.signum()
(u.abs() * w).tanh() * u.signum()
u.abs().sin().copysign(u) * w
u.abs().ln_1p().copysign(u)
(u - w).abs() * (u - w).signum()
u.max(0.0) + if u < 0.0 { u.exp_m1() } else { 0.0 }
u.max(0.0) + if u <= 0.0 { u.sin() } else { 0.0 }
w * u.min(0.0) + if u > 0.0 { w * u.tanh() } else { 0.0 }
let e = (-u.abs()).exp(); if u >= 0.0 { 1.0 / (1.0 + e) } else { e / (1.0 + e) }
let size = u.abs(); if 0.0 > u { -size * w } else { size * w }
let gap = u - w; u.min(w) + if gap < 0.0 { 0.0 } else { gap.sin() }
u.max(w) * if u < w { u } else { w }
if u.abs() <= 1.0 { 0.5 * u * u } else { u.abs() - 0.5 }
if u > 0.0 { u + (-u).exp().ln_1p() } else { u.exp().ln_1p() }";

/// The last three are no shortcuts: they jump, or ask for the side taken.
pub const SHORTCUTS: &str = "
⟦if u == 0.0 { 0.0 } else { u * w }⟧
⟦if u != 0.0 { w * u.sin() } else { 0.0 }⟧
⟦if u == 0.0 { w } else { w * u.exp() }⟧
⟦if u == 1.0 { w } else { u * w }⟧
⟦let base = w.cos() + 2.0; if u == 1.0 { base } else { base.powf(u) }⟧
⟦if u == w { u } else { 0.25 * u + 0.75 * w }⟧
⟦if u == 0.0 || w == 0.0 { 0.0 } else { u * w }⟧
⟦if u == 0.0 && w == 0.0 { 1.0 } else { (u - w).cos() + u }⟧
⟦if u == 0.0 { 1.0 } else if u == 1.0 { w } else { 1.0 - u + u * w }⟧
⟦let mut scaled = w; if u != 1.0 { scaled *= u; } scaled⟧
⟦let is_zero = u == 0.0; if is_zero { w } else { w + u.tanh() }⟧
⟦if u.abs() == 0.0 { 0.0 } else { u.sin() }⟧
⟅if u == 0.0 { 0.0 } else { u.sin().powi(2) / u }⟆
⟅if u == 0.0 { 0.0 } else { w * u * u.tanh() / u }⟆
⟅let mut kept = vec![w]; if u != 0.0 { kept.push(u * w); } kept.iter().sum::<f64>()⟆
if u == 0.0 { 2.5 + u } else { u.sin() }
if u != w { (u * w).cos() } else { w.sin() - 3.0 }
if tangent::constant(u) == 0.0 { 0.0 } else { u * w }";

pub const TAILS_AND_POLES: &str = "
1.0 / (1.0 + (-u).exp())
w / (1.0 + (900.0 * u).exp())
(1.0 + u.exp() + w.exp()).recip()
(1.0 + u * u).powi(-2) * w
(-u.exp()).exp() * w
(900.0 * u).exp().atan()
(u * w).exp().tanh()
(-u * u).exp() * w
(-(900.0 * u).powi(2)).exp().sqrt() + w
(u.exp() * (w.cos() + 2.0)).min(3.0)
(-(f64::INFINITY - u) * (w.cos() + 2.0)).exp() + u
((f64::NEG_INFINITY + u).exp() + w.sin().exp()).ln()
(u * u + w * w).sqrt()
(-((u - w) * (u - w)).sqrt()).exp()
u.hypot(w)
u.powi(4).sqrt() * w
(0.0 / (u.cos() + 2.0)).sqrt() + w
(u * u).powf(w.cos() + 2.0)
u.abs().sqrt() * w
u.sqrt().powi(2) + w
1.0 / (1.0 / u + 1.0 / (w.cos() + 2.0))
w / (1.0 + (u * u).recip())
(2.0 * (u * u).ln()).exp()
u.sqrt().max(w)
if u > 0.0 { u * u.ln() } else { 0.0 }
let both = [u.ln() / w, u * w]; both[1]";

/// These are in `callees.rs.in`.
pub const CALLS: &str = "
softplus($E)
gated($E, $E)
wave($E, $E)
polar($E)[#i % 2]
weighted(&#v, $E)
root($E.powi(2))";

pub const STATEMENTS: &str = r"
let @f = $G;^
⟪#F ‖+=‖ $G⟫;
#F = $G * #F.cos();
⟪#V[$J] ‖+=‖ $G⟫;
for @x in 0..s.len() {^ ⟪#F ‖+=‖ $G⟫; }
for @x in 0..s.len() {^ ⟪#F ‖+=‖ #s[@x] * $G⟫; }
for @i in 0..4 {^ #F = $G + 0.5 * #F; }
let @z = (0..s.len()).map(|@x| ^$G).sum::<f64>(); let mut @F = @z;^
for @x in 0..s.len() {^ let @z = $E; ⟦if s[@x] == 0.0 { continue; } ⟪#F ‖+=‖ s[@x] * @z⟫;⟧ }
for @i in 0..4 {^ let @z = $E; let @z1 = $E; ⟦if @z != 0.0 { ⟪#F ‖+=‖ @z * @z1⟫; }⟧ }
let @z = $E; ⟦if @z != 1.0 { for @i in 0..4 { ⟪#V[@i] ‖*=‖ @z⟫; } }⟧
let @z = $E; let mut @F = ⟦#s.iter().filter(|it| **it != 0.0).map(|it| it * @z).sum::<f64>()⟧;^
for @i in 0..4 { for @i1 in 0..4 {^ let @z = #v[@i] - #v[@i1]; ⟪#F ‖+=‖ (-(@z * @z).sqrt()).exp() * $E⟫; } }
for @x in 0..s.len() { for @x1 in 0..s.len() { ⟪#F ‖+=‖ ((s[@x] - s[@x1]).powi(2) + (x[@x % 4] - x[@x1 % 4]).powi(2)).sqrt()⟫; } }
let mut @F = ⟦let top = #v.iter().copied().fold(f64::NEG_INFINITY, f64::max); top + #v.iter().map(|it| (it - top).exp()).sum::<f64>().ln()⟧;^";

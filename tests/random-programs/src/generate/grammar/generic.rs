//! The body of a function over `T: Float`. In it, the variables of every float kind have the type `T`.

pub const LEAVES: &str = "
#f
#f
#F
#F
#v[$J]
#v[$J]
T::from(0.7).unwrap()";

pub const ARITHMETIC: &str = "
($T + $T)
($T - $T)
($T * $T)
($T * $T)
(-$T)
($T / ($T.powi(2) + T::from(1.0).unwrap()))
$T.sin()
$T.tanh()
$T.cos().exp()
$T.abs()
$T.max($T)
$T.mul_add($T, $T)
(if ~$T > $T { $T } else { $T })
~#v.iter().fold(y0, |@f, &@f1| ^ (@f * @f1).sin() + $T)";

pub const DECLARATIONS: &str = "
let mut @F = $T;^ let mut @V = [$T; 4];^
let mut @F = $T;^ let mut @V = x.to_vec();^";

pub const STATEMENTS: &str = "
let @f = $T;^
#F = $T;
#F = #F + $T;
#F = #F * $T;
#V[$J] = $T;
#V.swap(#i, 2);
if $T > #f { #ubreak; }";

pub const CONTROL: &str = "
for @i in 0..4 {@u^ $U $U }
for @j in (0..#i).rev() {@u^ $U }
for &@f in #v?.iter() {@u^ $U $U }
if $T > #f { $U } else { $U }
if $T > #f { $U return $T; }";

//! Expressions of each type.

pub const FLOAT_LEAVES: &str = "
#f
#f
#f
#F
#F
(*#r)
#v[$i]
#v[$i]
#V[$i]
#g[$i % #g.len()]
#m[$i][$i]
#p.u
#p.w
#d.trail[$i]
#b[&0]
#t[$i % #t.len()]
(#y$o?)
0.7_f64
draw(§)";

pub const FLOATS: &str = r"
($f + $f)
($f - $f)
($f * $f)
($f * $f)
($f * $f + $f)
($n * $f)
($f + $n)
(#f * #f)
(&*#r * $f.sin())
(-$f)
($f / ($f.powi(2) + 1.0))
$f.sin()
$f.cos()
$f.tanh()
f64::atan($f)
$f.sin().exp()
($f.abs() + 0.5).ln()
($f.powi(2) + 0.5).sqrt()
($f.cos() + 2.0).powf($f.sin())
$f.hypot(1.5)
$f.mul_add($f, $f)
$f.max($f)
$f.min($f)
$f.clamp(-0.6, 0.9)
$f.floor()
$G
$G
$A
(($i) as f64)
tangent::constant(~\(#f * #v[1]))
(if $b { $f } else { $f })
(if $b { $s $f } else { $s $f })
({ $s $f })
(match $i { 0 => $f, 1 | 2 => { $s $f } _ => $f })
(match $e { Shape::Circle(@f) if @f > 0.2 => {^ $f * @f } Shape::Block { width: @f1, .. } => {^ @f1 + $f } _ => $f })
(match $o { Some(@f) => {^ @f * $f } None => $f })
(\@k: {^ if $b { break @k $f; } $f })
({ let mut @z = 0; loop { @z += 1; {\ $s } if @z > 2 || (\$b) { break (\$f); } } })
$o.unwrap_or($f)
$o.map_or(0.5, |@f| ^~\$f)
~$p.dot(&$p)
$p.abs()
$p.along($f)
#P.along({ #P.turn(0.5); $f })
(Point { u: draw(§), w: 0.5, tag: 0 }).blend(draw(§), Point { u: #f, w: draw(§), tag: 1 })
(*#p.larger())
dot(&#v, &#v1)
dot(&#v[..2], &#v[1..])
power($f, $i)
#hwriting($f, &#v?, &mut #V![..], $i)
#hwriting($f, &#v?, &mut [$f, $f, 0.5, $f], $i)
#hgeneric($f, &#v?, $i)
#hgeneric($f, &#v?, $i)
#hhelper($f, &#v?, s, $i)
#hfallible($f, &#v?, $i).unwrap_or(0.5)
(#y$o? * $f)
ratio($f, $f).unwrap_or($f)
(match ratio($f, $f) { Ok(@f) => {^ @f * $f } Err(@z) => (@z as f64) })
length([$f, $f, $f])
~$p.energy($f)
~work(&$e, $f)
~$e.excess($f)
({ ~ let (@z, @z1) = ($p, $e); let @z2: &dyn Energy = if $b { &@z } else { &@z1 }; @z2.excess($f) })
({ let @z = Box::new(($f, [$f, 0.5])); @z.0 * @z.1[$i % 2] })
bump(&mut #F!, $f)
#D?.step($f)
twice($f, |@f| ^\$f)
#c(~$f)
({ let @c = |@z: f64| (\~ @z * $f); ~^ @c($f) + @c($f) })
({ let @z = move |@z1: f64| @z1 * #F; #F = $f; @z($f) })
({ let mut @z = |@z1: f64| { ⟪#F! ‖+=‖ @z1.sin()⟫; #F * @z1 }; @z($f) * @z($f) })
std::mem::replace(&mut #F!, $f)
~$t.sum::<f64>()
~$t.sum::<f64>()
~$t.map(f64::sin).product::<f64>()
~$t.fold(0.5_f64, |@f, @f1| ^\ (@f * @f1).sin() + $f)
~$t.fold(-9.0, f64::max)
~$t.last().unwrap_or(0.5)
~$t.max_by(|@z, @z1| @z.total_cmp(@z1)).unwrap_or(0.5)
({ ~ let mut @z = #v.iter().map(|@r| ^\$f); @z.next().unwrap() * @z.sum::<f64>() })";

pub const CONDITIONS: &str = r"
~$f < $f
~$f > $n
($b && $b)
($b || $b)
!($b)
$i == $i
$o.is_some()
tick(§) < 2
~$t.any(|@f| ^\ @f > $f)
({ #F = (#F * y0).sin(); #F > 0.3 })
x.iter().any(|@z| { #F = #F * 0.5 + *@z; #F > 1.0 })
({ $s $b })";

pub const INDICES: &str = r"
((#i + 1) % 4)
(3 - #i)
((#i + #i1) % 4)
#p.tag
tick(§)
(((#f.sin() + 1.0) * 1.9) as usize)
(if #f > 0.4 { $i } else { $i })";

pub const POINTS: &str = "
Point::new($f, $f)
(Point { w: $f, u: $f, tag: $i })
(Point { u: $f, ..#p })
($p + $p)
($p * $f)
(if $b { $p } else { $p })";

pub const SHAPES: &str = "
Shape::Circle($f)
(Shape::Block { width: $f, height: $f })
(if $b { $e } else { $e })";

pub const OPTIONS: &str = r"
positive($f)
Some($f)
($b).then(|| ~\$f)
$o.map(|@f| ^~\ @f * $f)
$o.and_then(positive)
$o.or($o)
#hfallible($f, &#v?, $i)
#hfallible($f, &#v?, $i)
ratio($f, $f).ok()
$o.filter(|@r| ^~\ *@r > $f)
#b?.get(&$i).copied()
#B.remove(&(#i + 1))
#v.get($i + 1).copied()
~$t.find(|@r| ^\ *@r > $f)
~$t.reduce(|@f, @f1| ^\ @f.sin() * @f1)";

pub const VECTORS: &str = r"
vec![$f, $f, $f, $f]
vec![$f; 4]
shifted($a, $f)
#v?.iter().map(|@r| ^\$f).collect::<Vec<f64>>()
(0..4).map(|@i| ^\$f).collect::<Vec<f64>>()
(if $b { $a } else { $a })";

pub const ITERATORS: &str = r"
#v.iter().map(|@r| ^\ @r * $f)
#v.iter().rev().map(|&@f| ^\$f)
(0..$i).map(|@i| ^\$f)
#v.iter().zip(#v1.iter().skip($i)).map(|(@r, @r1)| @r * @r1)
#v.iter().enumerate().map(|(@i, @r)| ^\ @r * $f)
#v.windows(2).map(|@z| @z[0] * @z[1])
#v.chunks(3).map(|@z| @z.iter().sum::<f64>())
#m.iter().flatten().copied()
$a.into_iter()
#v.iter().map(|@z| @z * draw(§)).take(1 + $i).rev()
#v.iter().map(|@z| @z * draw(§)).skip(2 + $i).take(2)
#v.iter().map(|@z| @z * draw(§)).zip(#v1[1..].iter().rev()).map(|(@f, @r)| @f * @r)
(0..5).map(|_| draw(§)).zip(#v.iter()).map(|(@f, @r)| @f * @r)
$t.map(|@f| ^\ @f * $f)
$t.filter(|@r| ^\$b)
$t.filter_map(positive)
$t.take_while(|@r| ^\$b)
$t.skip_while(|@r| ^\$b)
$t.skip($i)
$t.take($i)
$t.step_by(2)
$t.chain($t)
$t.zip(#v.iter()).map(|(@f, @r)| @f * @r)
$t.flat_map(|@f| [@f, @f.sin()])
$t.scan(0.5, |@z: &mut f64, @f| { *@z = (*@z * @f).sin(); Some(*@z) })";

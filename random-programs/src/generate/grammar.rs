//! The programs' grammar: Rust with placeholders.
//!
//! | Mark | Meaning |
//! |---|---|
//! | `$f` | A production of the table [`productions`] gives for that letter. |
//! | `#v` | A variable of that kind. A capital asks for a mutable one. The same mark is the same variable; a digit tells two apart. |
//! | `#v?`, `#V!` | The variable is borrowed, shared or mutably, to the end of the production. |
//! | `@v` | A new variable, which comes into scope at the next `^`. |
//! | `~` | No outer variable is written, to the end of the brackets. |
//! | `\` | Nothing jumps out, to the end of the brackets. |
//! | `§` | A number that no other side effect has. |
//!
//! The kinds of variable: `f` float, `r` reference to one, `i` index below 4, `v` sequence of 4, `a` `Vec` of 4,
//! `g` `Vec` that is never empty, `m` 4 by 4 matrix, `p` `Point`, `d` `Body`, `e` `Shape`, `o` `Option`, `c` closure,
//! `l` loop label, `k` block label, `z` private to its production. These have no name: `u` inside a loop, `q` may
//! return, `h` may call `g`.

/// The productions that end the recursion, the others, and what shrinking puts in their place.
pub fn productions(symbol: char) -> (&'static str, &'static str, &'static str) {
    match symbol {
        'f' => (FLOAT_LEAVES, FLOATS, "y0"),
        'b' => ("#i < 2\n#f > 0.3\n#v[$i] < #f", CONDITIONS, "true"),
        'i' => ("0\n1\n2\n3\n#i\n#i\n#i\n#i", INDICES, "0"),
        'F' => ("#F\n#F\n(*#R)\n#V[$i]\n#V[$i]\n#P.u\n#M[$i][$i]\n#D.trail[$i]\n#D.at.w\n#G[0]", "", ""),
        'p' => ("#p\nPoint::new(#f, 0.5)\n#d.at", POINTS, "Point::new(y0, y0)"),
        'e' => ("#e\nShape::Empty\nShape::Circle(#f)", SHAPES, "Shape::Empty"),
        'o' => ("#o\nSome(#f)\nNone::<f64>", OPTIONS, "Some(y0)"),
        'a' => ("#v.to_vec()\n#a.clone()\nvec![#f; 4]", VECTORS, "x.to_vec()"),
        't' => ("#v.iter().copied()\n#g.iter().cloned()", ITERATORS, "x.iter().copied()"),
        's' => (SIMPLE_STATEMENTS, STATEMENTS, ""),
        'l' => (DECLARATIONS, "", ""),
        'n' => ("0.5\n1.25\n0.75\n2.0\n1.0\n0.0", "", ""),
        _ => panic!("no production for `{symbol}`"),
    }
}

const FLOAT_LEAVES: &str = "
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
0.7_f64
draw(§)";

const FLOATS: &str = r"
($f + $f)
($f - $f)
($f * $f)
($f * $f)
($f * $f + $f)
($n * $f)
($f + $n)
(#f * #f)
(#r * $f.sin())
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
(*#p.larger())
dot(&#v, &#v1)
dot(&#v[..2], &#v[1..])
power($f, $i)
#hg($f, &#v?, &mut #V![..], $i)
#hg($f, &#v?, &mut [$f, $f, 0.5, $f], $i)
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

const CONDITIONS: &str = r"
~$f < $f
~$f > $n
($b && $b)
($b || $b)
!($b)
$i == $i
$o.is_some()
tick(§) < 2
~$t.any(|@f| ^\ @f > $f)
({ $s $b })";

const INDICES: &str = r"
((#i + 1) % 4)
(3 - #i)
((#i + #i1) % 4)
#p.tag
tick(§)
(((#f.sin() + 1.0) * 1.9) as usize)
(if #f > 0.4 { $i } else { $i })";

const POINTS: &str = "
Point::new($f, $f)
(Point { w: $f, u: $f, tag: $i })
(Point { u: $f, ..#p })
($p + $p)
($p * $f)
(if $b { $p } else { $p })";

const SHAPES: &str = "
Shape::Circle($f)
(Shape::Block { width: $f, height: $f })
(if $b { $e } else { $e })";

const OPTIONS: &str = r"
positive($f)
Some($f)
($b).then(|| ~\$f)
$o.map(|@f| ^~\ @f * $f)
$o.and_then(positive)
$o.or($o)
#v.get($i + 1).copied()
~$t.find(|@r| ^\ *@r > $f)
~$t.reduce(|@f, @f1| ^\ @f.sin() * @f1)";

const VECTORS: &str = r"
vec![$f, $f, $f, $f]
vec![$f; 4]
shifted($a, $f)
#v?.iter().map(|@r| ^\$f).collect::<Vec<f64>>()
(0..4).map(|@i| ^\$f).collect::<Vec<f64>>()
(if $b { $a } else { $a })";

const ITERATORS: &str = r"
#v.iter().map(|@r| ^\ @r * $f)
#v.iter().rev().map(|&@f| ^\$f)
(0..$i).map(|@i| ^\$f)
#v.iter().zip(#v1.iter().skip($i)).map(|(@r, @r1)| @r * @r1)
#v.iter().enumerate().map(|(@i, @r)| ^\ @r * $f)
#v.windows(2).map(|@z| @z[0] * @z[1])
#v.chunks(3).map(|@z| @z.iter().sum::<f64>())
#m.iter().flatten().copied()
$a.into_iter()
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

const DECLARATIONS: &str = "
let @f = $f;^
let @f: f64 = $f;^
let mut @F = $f;^
let mut @F = $f;^
let mut @F: f64 = 0.0;^
let mut @F = #f;^
let (@f, mut @F) = ($f, $f);^
let (@f, @f1) = $f.sin_cos();^
let @z; if $b { @z = $f; } else { @z = x[1]; } let @f: f64 = @z;^
let mut @I: usize = $i;^
let mut @V = [$f, $f, $f, $f];^
let mut @V = [0.0_f64; 4];^
let mut @A = $a;^
let mut @A = $a;^
let @v = $a;^
let mut @G = vec![$f];^
let mut @M = vec![$a; 4];^
let mut @M = [[$f; 4]; 4];^
let mut @P = $p;^
let Point { u: @f, w: mut @F, .. } = $p;^
let mut @D = Body { at: $p, trail: $a };^
let mut @E = $e;^
let mut @O = $o;^";

const SIMPLE_STATEMENTS: &str = "
$F = $f;
$F = $f;
⟪$F ‖+=‖ $f⟫;
⟪$F ‖+=‖ $f⟫;
⟪$F ‖-=‖ $f⟫;
⟪$F ‖*=‖ $f⟫;
⟪$F ‖/=‖ $f.cos() + 2.0⟫;
⟪#V[$i] ‖*=‖ #V[$i]⟫;
#F = (#F * $f).sin();
#I = $i;
#V.swap(#i, 2);
note(§);
if $b { #ubreak; }
if $b { #ucontinue; }";

const STATEMENTS: &str = r"
$l
$l
$l
$l
if $b { $s $s }
if $b { $s } else { $s }
if $b { $s } else if $b { $s } else { $s }
match $i { 0 => { $s } 1 => { $s } _ => {} }
if let Some(@f) = $o {^ $s }
if let Shape::Block { width: @f, height: @f1 } = $e && @f < 1.0 {^ $s } else { $s }
match &mut #E! { Shape::Circle(@R) => {^ $s } Shape::Block { height: @R1, .. } => {^ *@R1 = $f; } _ => {} }
let Some(@f) = $o else { #qreturn $f; };^
for @i in 0..4 {@u^ $s $s }
for @i in 0..4 {@u^ ⟪#V[@i] ‖+=‖ #v[@i] * $f⟫; }
for @i in 1..4 {@u^ #V[@i] = #V[@i - 1] * $f; }
for @i in 0..3 {@u^ ⟪#F ‖+=‖ #v[@i + 1] * #v1[@i]⟫; }
for @i in (0..=$i).rev() {@u^ $s }
for @i in ($i..4).step_by(2) {@u^ $s }
@l: for @i in 0..3 {@u^ $s for @i1 in @i..4 {^ $s $s } }
for @r in #v?.iter() {@u^ $s $s }
for @R in #V!.iter_mut() {@u^ $s *@R = $f; }
for (@R, @r) in #V!.iter_mut().zip(#v?.iter()) {@u^ ⟪*@R ‖*=‖ *@r⟫; $s }
for @f in (~$t).collect::<Vec<f64>>() {@u^ $s }
for @V in #M!.iter_mut() {@u^ $s }
{ let mut @z = 0; while @z < 3 && (\$b) {@u^ @z += 1; $s $s } }
{ let mut @z = 0; @l: loop {@u^ @z += 1; if @z > 3 { break; } $s $s } }
#v?.iter().for_each(|@r| {^\ $s });
if $b { $s break #l; }
if $b { continue #l; }
if $b { $s #qreturn $f; }
{ let @R = &mut #V![$i];^ { $s } ⟪*@R ‖*=‖ $f⟫; }
{ let @R = if $b { &mut #F! } else { &mut #V![$i] }; ⟪*@R ‖*=‖ y0⟫; }
{ let @r = &#v?[$i];^ $s $s }
{ let @v = if $b { &#v[..] } else { &#v1[..] }; ⟪#F ‖+=‖ @v[1] * @v[2]⟫; }
{ let (@z, @z1) = #V!.split_at_mut(2); ⟪@z[1] ‖*=‖ @z1[0]⟫; @z1[1] = @z[1] * $f; }
{ let @z = &mut #V![1..3]; @z[$i % 2] = @z[0] * $f; }
(#F, #V[$i]) = (#V[$i], $f);
std::mem::swap(&mut #F!, &mut #V[$i]);
std::mem::swap(&mut #A!, &mut #A1);
#A = $a;
#A = shifted(#A!, $f);
{ let @z = std::mem::take(&mut #A); #A = shifted(@z, y0); }
#V!.copy_from_slice(&$a);
#V!.fill($f);
#V.reverse();
#V.sort_by(|@z, @z1| @z.total_cmp(@z1));
stir(&mut #V![..], $f);
stir(&mut #M![$i][1..], $f);
#G?.push($f);
if #G.len() > 1 { let @f = #G.pop().unwrap();^ $s }
#G?.insert(0, $f);
#G.truncate(2);
#G!.extend(~$t);
#P = $p;
#P?.turn($f);
⟪*#P.part_mut(#i) ‖*=‖ $f⟫;
#D.at = $p;
#E = $e;
#O = $o;
if let Some(@f) = #O.take() {^ $s }
{ #F = (#F - #F).sqrt(); #F = y0; }
let _ = (#f - #f).sqrt();";

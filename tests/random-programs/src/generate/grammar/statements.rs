//! Statements.

pub const DECLARATIONS: &str = "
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
let mut @O = $o;^
let mut @B = BTreeMap::from([(0_usize, $f), (2, $f)]);^
let mut @B: HashMap<usize, f64> = (0..2).map(|@z| (@z, x[@z] * y0)).collect();^
let mut @T: VecDeque<f64> = VecDeque::new(); @T.push_back($f);^";

/// For a function that returns an `Option`.
pub const EARLY_EXITS: &str = "
let @f = $o?;^
let @f = ratio($f, $f).ok()?;^
⟪$F ‖*=‖ $o?⟫;
for @i in 0..3 {@u^ $s ⟪$F ‖+=‖ $o? * $f⟫; }
if $b { $s return $o; }";

pub const SIMPLE_STATEMENTS: &str = "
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
assert!(#f.abs() != -1.0);
if $b { #ubreak; }
if $b { #ucontinue; }";

pub const STATEMENTS: &str = r"
$l
$l
$l
$l
$l
$l
if let Some(@f) = $o {^ $s }
if let Shape::Block { width: @f, height: @f1 } = $e && @f < 1.0 {^ $s } else { $s }
match &mut #E! { Shape::Circle(@R) => {^ $s } Shape::Block { height: @R1, .. } => {^ *@R1 = $f; } _ => {} }
let Some(@f) = $o else { #qreturn $f; };^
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
#q#A = shifted(#A!, \$f);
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
#B?.insert($i, $f);
#B?.insert($i, $f);
#T?.push_front($f);
#T?.push_back($f);
if #T.len() > 1 { let @f = #T.pop_front().unwrap();^ $s }
#P?.relax($f);
#E?.relax($f);
#P = $p;
#P?.turn($f);
⟪*#P.part_mut(#i) ‖*=‖ $f⟫;
#D.at = $p;
#E = $e;
#O = $o;
if let Some(@f) = #O.take() {^ $s }
{ let mut @z = |@z1: &f64| { #F = #F * 0.5 + *@z1; #F < 1.0 }; let @z2: f64 = x.iter().copied().filter(&mut @z).sum(); #F = #F * @z2; }
{ let mut @z = |@z1: f64| { #F = (#F * @z1).sin() * draw(§); #F }; let @z2 = @z(y0) * @z(x[1]); #F = #F + @z2; }
{ let @z: f64 = x.iter().map(|@z1| { #F = #F * 0.5 + *@z1; #F }).zip(x[1..].iter()).rev().map(|(@z2, @z3)| @z2 * @z3).sum(); #F = #F * @z; }
{ #F = (#F - #F).sqrt(); #F = y0; }
let _ = (#f - #f).sqrt();";

pub const CONTROL: &str = r"
if $b { $s $s }
if $b { $s } else { $s }
if $b { $s } else if $b { $s } else { $s }
match $i { 0 => { $s } 1 => { $s } _ => {} }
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
for @z in #M!.iter_mut() { let @V = &mut @z[..];@u^ $s }
{ let mut @z = 0; while @z < 3 && (\$b) {@u^ @z += 1; $s $s } }
{ let mut @z = 0; @l: loop {@u^ @z += 1; if @z > 3 { break; } $s $s } }
#v?.iter().for_each(|@r| {^\ $s });
#[checkpoint] for @i in 0..4 {¬@u^ $s $s }
#[checkpoint(snapshots = 2)] for @i in 0..=#i {¬@u^ $s $s }
{ ¬ let mut @z = 0; #[checkpoint] while @z < 5 && (\$b) {@u^ @z += 1; $s } }
if $b { $s #yreturn None; }
if $b { $s break #l; }
if $b { continue #l; }
if $b { $s #qreturn $f; }";

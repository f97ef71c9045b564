//! Walks over a long sequence whose derivative is easily made quadratic: sub-slices, queues, views and recursion.

pub const STATEMENTS: &str = r"
{ let mut @z = &#s?[..]; while let Some((@r, @z1)) = @z.split_first() {^ ⟪#F ‖+=‖ (*@r * $X).sin()⟫; @z = @z1; } }
{ let mut @z = &#s?[..]; while @z.len() > 2 { let (@z1, @z2) = @z.split_at(2); let @f = @z1[0] * @z1[1];^ ⟪#F ‖+=‖ (@f + $X).cos()⟫; @z = @z2; } }
{ let mut @z = &#s?[..]; while let [@r, @z1 @@ ..] = @z {^ ⟪#F ‖-=‖ (*@r * $X).tanh()⟫; @z = @z1; } }
{ let mut @z = &#s?[..]; while @z.len() > 1 { let @f = @z[0] - @z[@z.len() - 1];^ ⟪#F ‖+=‖ @f.sin() * $X⟫; @z = &@z[1..@z.len() - 1]; } }
for @x in 0..s.len() {^ let @f = { let @z = &#s[@x..]; @z[0] * @z[@z.len() - 1] };^ ⟪#F ‖+=‖ (@f * $X).sin()⟫; }
for @x in 0..s.len() {^ let @f = { let @z: &[f64] = if @x % 2 == 0 { &#s[..] } else { &#s1[..] }; @z[@x] };^ ⟪#F ‖+=‖ (@f * $X).sin()⟫; }
for @w in 1..s.len() - 1 {^ let @f = row_at(&#s, @w)[1];^ ⟪#F ‖+=‖ (@f * $X).sin()⟫; }
for @x in 0..s.len() {^ let @f = ends(&#s[@x..]);^ ⟪#F ‖+=‖ (@f + $X).sin()⟫; }
for @x in 0..s.len() {^ let @f = { let @z = Window { values: &#s[..], start: @x }; @z.values[@z.start] };^ ⟪#F ‖+=‖ (@f * $X).sin()⟫; }
let mut @F = { let mut @z = Window { values: &#s[..], start: 0 }; let mut @z1 = y0; while @z.start < s.len() { @z1 = (@z1 + @z.first()).sin(); @z.start += 1; } @z1 };^
let mut @z: VecDeque<f64> = #s.iter().copied().collect(); while @z.len() > 1 { let @f = @z.pop_front().unwrap() * @z.pop_front().unwrap();^ @z.push_back((@f + $X).sin()); } let mut @F = @z[0];^
let mut @z: VecDeque<f64> = VecDeque::new(); for @x in 0..s.len() {^ @z.push_front($Z); if @x % 3 == 2 { ⟪#F ‖+=‖ @z.pop_back().unwrap().sin()⟫; } } let mut @F = @z[0];^
let mut @z = #s.to_vec(); while let Some(@f) = @z.pop() {^ ⟪#F ‖+=‖ (@f * $X).sin()⟫; }
let mut @S = s.to_vec();^ for @x in 0..s.len() {^ @S.swap(@x, @x / 2); @S[@x] = $Z.sin(); }
let mut @S = s.to_vec();^ for @w in 1..s.len() - 1 {^ let @z = $X; stir(&mut @S[@w..@w + 2], @z); }
let mut @S = s.to_vec();^ let mut @z = s.to_vec(); for @x in 0..s.len() {^ @z[@x] = $Z.sin(); std::mem::swap(&mut @S, &mut @z); }
let mut @S = s.to_vec();^ for @x in 0..s.len() {^ let @f = recent(&@S, @x);^ @S[@x] = (@f + $X).sin(); }
for @x in 0..s.len() {^ let @f = Window { values: &#s[..], start: @x }.first();^ ⟪#F ‖+=‖ (@f * $X).sin()⟫; }
for @x in 0..s.len() {^ let @f = Window { values: &#s[..], start: @x }.outer();^ ⟪#F ‖+=‖ (@f * $X).sin()⟫; }
let mut @S = s.to_vec();^ for @x in 0..s.len() {^ let @f = Window { values: &@S[@x..], start: 0 }.outer();^ @S[@x] = (@f + $X).sin(); }
let mut @F = window_halves(Window { values: &#s?[..], start: 0 }, $X);^
{ let mut @z = &#s?[..]; while !@z.is_empty() { let @f = parsed(&mut @z, 2);^ ⟪#F ‖+=‖ (@f * $X).sin()⟫; } }
{ let mut @z = &#s?[..]; while let Some((@f, @z1)) = taken(@z) {^ ⟪#F ‖+=‖ (@f + $X).cos()⟫; @z = @z1; } }
{ let mut @z = vec![&#s?[..]]; while let Some(@z1) = @z.pop() { let @f = @z1[@z1.len() - 1];^ ⟪#F ‖+=‖ (@f * $X).sin()⟫; if @z1.len() > 1 { @z.push(&@z1[1..]); @z.push(&@z1[..1]); } } }
{ let mut @z = VecDeque::new(); @z.push_back((&#s?[..], y0)); while let Some((@z1, @f)) = @z.pop_front() {^ ⟪#F ‖+=‖ (@z1[0] * @f).sin()⟫; if @z1.len() > 1 { let @z2 = $X.sin(); @z.push_back((&@z1[1..], @z2)); } } }
{ let @z: Vec<&[f64]> = (0..s.len()).map(|@z1| &#s?[@z1..]).collect(); for @z2 in &@z { let @f = ends(@z2);^ ⟪#F ‖-=‖ (@f + $X).sin()⟫; } }
let mut @F = halves(&#s, $X);^
let mut @F = chained(&#s, $X);^
let mut @S = s.to_vec();^ { let @z = $X; stir_halves(&mut @S, @z); }";

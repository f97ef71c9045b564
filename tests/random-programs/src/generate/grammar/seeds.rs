//! Calls whose seeds may be known before them, and returns beside loops that may be fused.

pub const CALLS: &str = "
#h#F += summing($X, &#v, s, k);
#h#F -= $n * summing(#f, x, s, $i);
#h#F += summing(#f, &#v, s, k) * $X;
#h#F += $X * summing($X, x, &#s, k) / (#f * #f + 1.0);
#h#F = summing(#f, &#v, s, k) - #F;
#hfor @i in 0..3 {@u^ #F += #v[@i] * summing(#f, &#v1, s, @i); }
#hfor @i in 0..3 {@u^ $R #F += summing($X, x, s, @i); $s }
#hif $b { #F += summing(y0, &#v, s, k); } else { $s }
#hlet @f = summing(y0, x, s, k);^ #F += @f * $n;";

pub const RETURNS: &str = "
if $b { #qreturn $n; }
if $b { #qreturn y0 * x[k]; }
if $b { #qreturn (x[0] - y0).sin(); }
if $b { #qreturn $X; }
for @i in 0..4 {@u^ if x[@i] > 0.9 { #qreturn x[@i] * y0; } #F += (x[@i] * #f).sin(); }
for @i in 0..4 {@u^ #F += (x[@i] * #f).sin(); if x[@i] < -0.9 { #qreturn $n; } }";

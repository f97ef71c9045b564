//! A short `Vec` whose length is known becomes an array.

use tangent::grad;

#[grad(order = 2)]
fn slope(y: &[f64], rate: f64) -> Vec<f64> {
    vec![-rate * y[0] * y[1], rate * y[0] * y[1] - y[1], y[1].sin()]
}

#[grad(order = 2)]
fn shifted(y: &[f64], h: f64, k: &[f64]) -> Vec<f64> {
    y.iter().zip(k).map(|(y, k)| y + h * k).collect()
}

#[grad(order = 2)]
fn midpoint(x: &[f64]) -> f64 {
    let mut y = vec![x[0], x[1], 0.0];
    for _ in 0..5 {
        let half = shifted(&y, 0.05, &slope(&y, x[2]));
        y = shifted(&y, 0.1, &slope(&half, x[2]));
    }
    y[0] * y[2]
}

#[grad]
fn copied_to_a_history(x: &[f64]) -> f64 {
    let (mut y, mut history) = (vec![x[0], x[1], 1.0], Vec::new());
    for _ in 0..4 {
        y = shifted(&y, 0.1, &slope(&y, x[3]));
        history.push(y.clone());
    }
    history[1][0] * history[3][2]
}

#[grad]
fn filled(x: &[f64]) -> f64 {
    let mut sums: Vec<f64> = vec![x[0]; 3];
    for (i, v) in x.iter().enumerate() {
        let at = i % sums.len();
        sums[at] *= v.cos();
    }
    if sums.len() > 5 { sums[5] } else { sums[1..].iter().product::<f64>() + sums[0] }
}

#[grad]
fn from_a_range(x: &[f64]) -> f64 {
    let squares: Vec<f64> = x[1..5].iter().map(|v| v * v).collect();
    squares[0] * squares[3].sin()
}

#[grad]
fn grown(x: &[f64]) -> f64 {
    let mut y: Vec<f64> = vec![x[0], x[1]];
    for v in &x[2..] {
        y.push(v * y[y.len() - 1]);
    }
    y.iter().sum()
}

#[grad]
fn replaced_by_a_longer_one(x: &[f64]) -> f64 {
    let mut y: Vec<f64> = vec![x[0], x[1]];
    let mut total = 0.0;
    for _ in 0..2 {
        total += y[y.len() - 1] * y[0];
        y = vec![y[1], x[2], x[3] * y[0]];
    }
    total
}

#[grad]
fn extended_twice(x: &[f64]) -> f64 {
    let mut y: Vec<f64> = x.iter().map(|v| v.sin()).collect();
    y.extend((0..2).map(|i| x[i] * x[i + 1]));
    y[0] * y[y.len() - 1]
}

#[grad]
#[inline(never)]
#[allow(clippy::ptr_arg, reason = "an array would not do")]
fn of_a_vec(y: &Vec<f64>) -> f64 {
    y[0] * y[1]
}

#[grad]
fn lent_as_a_vec(x: &[f64]) -> f64 {
    let y: Vec<f64> = vec![x[0].exp(), x[1]];
    of_a_vec(&y)
}

// The text of `EMITTED` quotes the source, so the mark is a type that only the transformation writes.
check! {
    ": [f64; "
    applies: midpoint copied_to_a_history filled from_a_range;
    stays_out: grown replaced_by_a_longer_one extended_twice lent_as_a_vec;
}

#[test]
fn second_derivatives_agree_with_differences_of_the_gradient() {
    let (x, direction) = ([0.9, 0.2, 1.3], [1.0, -2.0, 0.5]);
    let slope = |x: &[f64]| midpoint::jvp(x, &direction).1;
    for (got, expected) in
        midpoint::hvp(&x, &direction).into_iter().zip(crate::support::differences(slope, &x))
    {
        assert!((got - expected).abs() < 1e-7, "{got} against {expected}");
    }
}

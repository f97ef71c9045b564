//! Stencils whose field is recorded in place of the values that come from it.

use tangent::grad;

/// A function that steps `u` three times by `$update`, for each `$i` in `$range`.
macro_rules! stepped {
    ($name:ident, |$u:ident, $next:ident, $n:ident, $rate:ident, $i:ident| $range:expr, $update:block) => {
        #[grad]
        fn $name(x: &[f64]) -> f64 {
            let (mut $u, mut $next, $n, $rate) = (x.to_vec(), x.to_vec(), x.len(), 0.1 * x[0]);
            for _ in 0..3 {
                for $i in $range $update
                std::mem::swap(&mut $u, &mut $next);
            }
            $u.iter().enumerate().map(|(i, v)| v * (1 + i % 3) as f64).sum::<f64>() + $rate
        }
    };
}

stepped!(diffusion, |u, next, n, rate, i| 1..n - 1, {
    next[i] = u[i] + rate * u[i] * (u[i - 1] - 2.0 * u[i] + u[i + 1]);
});

stepped!(downward_with_gaps, |u, next, n, rate, i| (2..n - 2).rev(), {
    next[i] = (u[i - 2] + u[i]) * (u[i + 2] - u[i]) * 0.5;
});

// It is empty at the shortest length, where its last read would be out of range.
stepped!(sometimes_empty, |u, next, n, rate, i| 5..n - 1, {
    next[i] = u[i] * (u[i + 1] - u[i - 1]);
});

stepped!(beside_other_records, |u, next, n, rate, i| 0..n - 1, {
    next[i] = u[i] * (u[i + 1] - rate * u[i]) / (2.0 + next[i].sin());
});

stepped!(field_is_written, |u, next, n, rate, i| 1..n - 1, {
    u[i] = 0.5 * u[i] * (u[i - 1] - u[i + 1]);
    next[i] += 0.1;
});

stepped!(read_in_a_branch, |u, next, n, rate, i| 0..n, {
    if i + 1 < n {
        next[i] = u[i] * (u[i + 1] - u[i]);
    }
});

stepped!(left_early, |u, next, n, rate, i| 0..n, {
    if i + 1 == n {
        break;
    }
    next[i] = u[i] * (u[i + 1] - u[i]);
});

stepped!(one_value, |u, next, n, rate, i| 1..n - 1, {
    next[i] = u[i] + rate * (u[i - 1] - u[i + 1]);
});

check! {
    "u_read"
    applies: diffusion downward_with_gaps sometimes_empty beside_other_records;
    stays_out: field_is_written read_in_a_branch left_early one_value;
}

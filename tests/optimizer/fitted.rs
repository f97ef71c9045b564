//! In forward mode, the tangent of a `Vec` grows once before a loop that leaves the length alone.

/// One test for each function: `JVP_EMITTED` shows whether a tangent was fitted.
macro_rules! fitted {
    ($($name:ident $applies:literal |$x:ident| $body:block)*) => {$(
        #[test]
        fn $name() {
            #[tangent::grad]
            fn f($x: &[f64]) -> f64 $body

            assert_eq!(f::JVP_EMITTED.contains(".fit("), $applies, "{}", f::JVP_EMITTED);
            for x in crate::points() {
                crate::support::entry_points!(f).check(&x, &crate::support::differences(f, &x), 1e-7);
            }
        }
    )*};
}

fitted! {
    in_place true |x| {
        let mut values = x.to_vec();
        for level in (0..5).rev() {
            for j in 0..=level {
                values[j] = (x[0] * values[j + 1] + 0.5 * values[j]).max(-0.2);
            }
        }
        values[0]
    }
    from_constants true |x| {
        let mut sums = vec![1.0; 3];
        for (i, it) in x.iter().enumerate() {
            sums[i % 2] *= 1.0 + 0.1 * it;
        }
        sums[0] * sums[1] * sums[2]
    }
    while_it_grows false |x| {
        let mut values = vec![x[0]];
        for it in x {
            let next = values[values.len() / 2] * it + 1.0;
            values.push(next);
        }
        values[x.len()]
    }
    while_it_is_replaced false |x| {
        let mut values = vec![x[0], x[1]];
        for (i, it) in x.iter().enumerate() {
            values[0] += values[1] * it;
            if i == 3 {
                values = vec![1.0, values[0], x[2]];
            }
        }
        values[0] * values[2]
    }
}

//! Higher orders differentiate the same side or limit, and keep exact zeros.

use tangent::{Differentiable, grad};

/// Hides a float from the macro, so that the runtime's rules serve.
#[derive(Clone, Copy, Differentiable)]
struct Hidden(f64, f64);

/// Checks a row of the Hessian, with the types known and with them hidden.
macro_rules! rows {
    ($($name:ident: |$x:ident, $y:ident| { $($body:tt)* } at $point:expr, along $direction:expr, is $row:expr;)*) => {$(
        #[test]
        fn $name() {
            #[grad(order = 2)]
            fn known($x: f64, $y: f64) -> f64 { $($body)* }
            #[grad(order = 2)]
            fn hidden(both: Hidden) -> f64 {
                let Hidden($x, $y) = both;
                $($body)*
            }
            let ((x, y), (d_x, d_y)) = ($point, $direction);
            assert_eq!(known::hvp(x, y, d_x, d_y), $row);
            let Hidden(by_x, by_y) = hidden::hvp(Hidden(x, y), Hidden(d_x, d_y));
            assert_eq!((by_x, by_y), $row);
        }
    )*};
}

rows! {
    a_computed_zero_has_a_slope: |x, y| { (x * x).exp() / (y + x * x) } at (0.0, 2.0), along (1.0, 0.0), is (0.5, 0.0);
    a_pole_off_the_direction: |x, y| { x.sqrt() + y * y } at (0.0, 3.0), along (0.0, 1.0), is (0.0, 2.0);
    a_pole_that_loses: |x, y| { x.sqrt().max(y * y) } at (0.0, 3.0), along (1.0, 1.0), is (0.0, 2.0);
    powers_at_zero: |x, y| { x.powi(2) + y.powf(3.0) + x.powi(1) } at (0.0, 0.0), along (1.0, 1.0), is (2.0, 0.0);
    a_tie_goes_where_the_direction_points: |x, y| { (x * x).max(y * y) } at (1.0, 1.0), along (1.0, 2.0), is (0.0, 4.0);
    so_does_a_kink: |x, y| { x.abs().powi(2) + y.min(0.0).powi(2) } at (0.0, 0.0), along (-1.0, 1.0), is (-2.0, 0.0);
    a_zero_factor: |x, y| { x * y * y } at (0.0, 3.0), along (0.0, 1.0), is (6.0, 0.0);
}

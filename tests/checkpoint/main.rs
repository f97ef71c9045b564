//! `#[checkpoint]`: the same gradients as with a tape, in less memory.

mod calls;
mod draws;
mod loops;
mod replays;
mod second_order;
mod steppers;
#[path = "../support/mod.rs"]
mod support;

/// A test that the function has the same gradient under each mark as with a tape, by every entry point.
/// `MARK` stands for the mark.
macro_rules! same_as_taped {
    ($(fn $name:ident($x:ident) $body:tt)*) => {$(
        #[test]
        fn $name() {
            crate::marked!([] [taped $x 1] [] $body);
            crate::marked!([#[checkpoint]] [by_root $x 2] [] $body);
            crate::marked!([#[checkpoint(snapshots = 3)]] [binomial $x 1] [] $body);
            let x = [0.3, -0.7, 1.1, 0.45];
            let expected = taped::grad(&x);
            assert!(expected.iter().any(|d| *d != 0.0));
            crate::support::entry_points!(by_root).check(&x, &expected, 1e-14);
            crate::support::entry_points!(binomial).check(&x, &expected, 1e-14);

            let column = crate::support::differences(|x| taped::grad(x)[1], &x);
            crate::support::assert_close("`hvp`", &by_root::hvp(&x, &[0.0, 1.0, 0.0, 0.0]), &column, 1e-6);
        }
    )*};
}
pub(crate) use same_as_taped;

/// Defines a function whose body has `$mark` in place of each `MARK` at its top level.
macro_rules! marked {
    ([$($mark:tt)*] $head:tt [$($done:tt)*] { MARK $($rest:tt)* }) => {
        crate::marked!([$($mark)*] $head [$($done)* $($mark)*] { $($rest)* });
    };
    ($mark:tt $head:tt [$($done:tt)*] { $next:tt $($rest:tt)* }) => {
        crate::marked!($mark $head [$($done)* $next] { $($rest)* });
    };
    ($mark:tt [$name:ident $x:ident $order:tt] [$($done:tt)*] {}) => {
        #[tangent::grad(order = $order)]
        fn $name($x: &[f64]) -> f64 { $($done)* }
    };
}
pub(crate) use marked;

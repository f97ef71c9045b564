//! `#[checkpoint]`: the same gradients as with a tape, in less memory.

mod calls;
mod loops;
mod replays;
#[path = "../support/mod.rs"]
mod support;

/// A test that the function has the same gradient under each mark as with a tape, by every entry point.
/// `MARK` stands for the mark.
macro_rules! same_as_taped {
    ($(fn $name:ident($x:ident) $body:tt)*) => {$(
        #[test]
        fn $name() {
            crate::marked!([] [taped $x] [] $body);
            crate::marked!([#[checkpoint]] [by_root $x] [] $body);
            crate::marked!([#[checkpoint(snapshots = 3)]] [binomial $x] [] $body);
            let x = [0.3, -0.7, 1.1, 0.45];
            let expected = taped::grad(&x);
            assert!(expected.iter().any(|d| *d != 0.0));
            crate::support::entry_points!(by_root).check(&x, &expected, 1e-14);
            crate::support::entry_points!(binomial).check(&x, &expected, 1e-14);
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
    ($mark:tt [$name:ident $x:ident] [$($done:tt)*] {}) => {
        #[tangent::grad]
        fn $name($x: &[f64]) -> f64 { $($done)* }
    };
}
pub(crate) use marked;

//! A std method that lowering spells out panics when std's does, with the same message.
#![allow(clippy::iter_nth, reason = "the spellings under test")]

use std::panic::{UnwindSafe, catch_unwind};
use tangent::grad;

fn message<T>(run: impl FnOnce() -> T + UnwindSafe) -> Option<String> {
    let payload = catch_unwind(run).err()?;
    payload.downcast_ref::<String>().cloned().or(payload.downcast_ref::<&str>().map(ToString::to_string))
}

macro_rules! same_panics {
    ($($name:ident($x:ident, $a:ident, $b:ident) $body:block)*) => {$(
        #[test]
        fn $name() {
            #[grad]
            fn f($x: &[f64], $a: usize, $b: usize) -> f64 $body

            let x = &[1.0, 2.0, 3.0];
            for (a, b) in [(0, 0), (1, 2), (2, 1), (1, 3), (1, 7), (7, 1), (7, 9), (4, 4)] {
                let expected = message(|| f(x, a, b));
                assert_eq!(message(|| f::grad(x, a, b)), expected, "reverse mode at {a}, {b}");
                assert_eq!(message(|| f::jvp(x, a, b, x)), expected, "forward mode at {a}, {b}");
            }
        }
    )*};
}

same_panics! {
    split_at(x, a, b) { x.split_at(a).0.iter().sum::<f64>() + x.split_at(b).1.iter().sum::<f64>() }
    split_at_mut(x, a, b) { let mut v = x.to_vec(); let (left, _) = v.split_at_mut(a); left[b] }
    sum_of_a_range(x, a, b) { x[a..b].iter().sum() }
    start_of_a_range(x, a, b) { x[a..b].iter().take(1).sum() }
    length_of_a_range(x, a, b) { x[a..b].len() as f64 * x[0] }
    open_ranges(x, a, b) { x[a..].iter().sum::<f64>() + x[..b].iter().sum::<f64>() }
    inclusive_range(x, a, b) { let part = &x[a..=b]; part[0] }
    element_of_a_range(x, a, b) { x[1..][a] + x[..2][b] }
    unused_element(x, a, b) { let _ = x[a]; let _ = &x[..b]; x[0] }
    chunks_and_steps(x, a, b) { x.chunks(a).step_by(b).map(|chunk| chunk[0]).sum() }
    windows(x, a, b) { x.windows(a).map(|window| window[0]).sum::<f64>() * x[b] }
    swap(x, a, b) { let mut v = x.to_vec(); v.swap(a, b); v[0] }
    insert_and_remove(x, a, b) { let mut v = x.to_vec(); v.insert(a, x[0]); v.remove(b) }
    copies(x, a, b) { let mut v = x.to_vec(); v.copy_within(a.., b); v[..a].copy_from_slice(&x[..b]); v[0] }
    unwrap(x, a, b) { x.get(a).unwrap() * x.iter().nth(b).expect("too few") }
    clamp(x, a, b) { x[0].clamp(a as f64, b as f64) }
    skipped_item(x, a, b) { (0..2).map(|i| x[b - i]).skip(a).sum() }
}

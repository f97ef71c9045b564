//! `#[cfg]` inside a function.

use tangent::{Differentiable, grad};

#[test]
fn on_statements_and_parameters() {
    #[grad]
    fn f(#[cfg(not(test))] absent: f64, x: f64) -> f64 {
        #[cfg(test)]
        let mut y = x;
        #[cfg(not(test))]
        for _ in 0..2 {
            y *= absent;
        }
        #[cfg(test)]
        #[cfg(not(test))]
        println!("{absent}");
        y *= x;
        #[cfg(test)]
        {
            y * x
        }
        #[cfg(not(test))]
        {
            absent
        }
    }
    assert_eq!((f::grad(2.0), f::jvp(2.0, 1.0)), (12.0, (8.0, 12.0)));
}

#[test]
fn on_arms_elements_and_fields() {
    #[derive(Clone, Differentiable)]
    struct Pair {
        first: f64,
        second: f64,
    }

    #[grad]
    impl Pair {
        fn total(&self, choice: usize) -> f64 {
            let Pair {
                #[cfg(not(test))]
                first,
                second,
                ..
            } = Pair {
                #[cfg(not(test))]
                second: 0.0,
                ..*self
            };
            let terms = [
                #[cfg(not(test))]
                first,
                second * second,
            ];
            let more = vec![
                self.first,
                #[cfg(not(test))]
                first,
            ];
            match choice {
                #[cfg(not(test))]
                0 => 0.0,
                1 => 1.0,
                _ => terms.iter().chain(&more).sum(),
            }
        }
    }
    let (value, gradient) = Pair { first: 1.0, second: 3.0 }.total_value_and_grad(0);
    assert_eq!((value, gradient.first, gradient.second), (10.0, 1.0, 6.0));
}

//! Helpers whose text would mean something else, or would not compile, if it were simply copied into their caller.

use bounds::Bounds;
use tangent::grad;

mod store {
    use tangent::{Differentiable, grad};

    #[derive(Differentiable)]
    pub struct Cells {
        values: Vec<f64>,
        free: Vec<bool>,
        #[constant]
        weights: Vec<f64>,
        at: usize,
    }

    #[grad]
    impl Cells {
        pub fn new(x: &[f64]) -> Cells {
            Cells { values: x.to_vec(), free: vec![true, false], weights: vec![2.0, 3.0], at: 0 }
        }

        pub fn at_the_end(values: Vec<f64>) -> Cells {
            Cells { at: values.len() - 1, values, free: Vec::new(), weights: Vec::new() }
        }

        pub fn double_the_free(&mut self) {
            for i in (0..2).filter(|&i| self.free[i]) {
                self.values[i] *= 2.0;
            }
        }

        pub fn weigh(&mut self) {
            for (i, weight) in self.weights.iter().enumerate() {
                self.values[i] *= weight;
            }
        }

        pub fn advance(&mut self) {
            self.at += 1;
        }

        pub fn check(&self) {
            assert!(self.at < self.values.len());
        }

        pub fn product(&self) -> f64 {
            self.values[0] * self.values[self.at]
        }
    }

    #[grad]
    pub fn pick(x: &[f64]) -> f64 {
        let mut order = vec![5];
        order.push(x.len() + 2);
        if order.contains(&1) { x[0] * x[0] } else { x[1] }
    }

    #[grad]
    pub fn scaled(x: f64) -> f64 {
        let unit = 2.0;
        x * x * unit
    }
}

mod bounds {
    pub trait Bounds {
        fn contains(&self, at: &usize) -> bool;
    }

    impl Bounds for Vec<usize> {
        fn contains(&self, at: &usize) -> bool {
            *at < self.len()
        }
    }
}

#[allow(non_camel_case_types, dead_code, reason = "it has the name of a helper's variable")]
struct unit;

/// In the helper, `contains` is the slice's.
#[grad]
fn callers_trait(x: &[f64]) -> f64 {
    assert!(vec![5_usize; 2].contains(&1));
    store::pick(x)
}

#[grad]
fn variable_named_like_an_item(x: &[f64]) -> f64 {
    store::scaled(x[0])
}

#[grad]
fn fields_out_of_order(x: &[f64]) -> f64 {
    store::Cells::at_the_end(x.to_vec()).product()
}

#[grad]
fn borrow_in_a_closure(x: &[f64]) -> f64 {
    let mut cells = store::Cells::new(x);
    cells.double_the_free();
    cells.product()
}

#[grad]
fn borrow_of_a_constant(x: &[f64]) -> f64 {
    let mut cells = store::Cells::new(x);
    cells.weigh();
    cells.product()
}

#[grad]
fn methods_without_floats(x: &[f64]) -> f64 {
    let mut cells = store::Cells::new(x);
    cells.advance();
    cells.check();
    cells.product()
}

check!("sweep"
    applies: callers_trait variable_named_like_an_item fields_out_of_order borrow_in_a_closure borrow_of_a_constant;
    stays_out: methods_without_floats;
);

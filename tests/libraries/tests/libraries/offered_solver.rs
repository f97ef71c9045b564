//! A solver in a file without attributes. The warning of its bisection would fail the lints, if that were differentiated.

struct Bond {
    coupon: f64,
    price: f64,
}

impl Bond {
    fn excess(&self, rate: f64) -> f64 {
        (1.0 + self.coupon) / (1.0 + rate) - self.price
    }

    fn search(&self) -> f64 {
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..60 {
            let middle = 0.5 * (low + high);
            if self.excess(middle) > 0.0 { low = middle } else { high = middle }
        }
        low
    }

    fn rate(&self) -> f64 {
        let found = self.search();
        tangent::implicit::root!(found, |rate: f64| self.excess(rate)).unwrap()
    }
}

tangent::differentiable!();

#[tangent::grad]
fn rate(bond: &Bond) -> f64 {
    bond.rate()
}

#[test]
fn the_equation_is_reached_and_the_solver_is_not() {
    let Bond { coupon, price } = rate::grad(&Bond { coupon: 0.25, price: 1.0 });
    crate::support::assert_close("the gradient", &[coupon, price], &[1.0, -1.25], 1e-14);
}

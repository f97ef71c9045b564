//! kind: a type's own `abs`, `max` and `sum`, which mean something else, beside the ones from std
//! x: -0.8, 0.5, 1.4
//! value: -1.3725614013548293
//! gradient: 0.049893986574152865, 4.321575730147363, -0.1293321814607099
//! hessian: 3.1848507707786293, -4.684061841032306, -1.0947912796460881, -4.684061841032306, 32.54807699374827, 9.900534699800888, -1.0947912796460881, 9.900534699800888, 2.2207136443838342

use tangent::{Differentiable, grad};

#[derive(Clone, Copy)]
#[derive(Differentiable)]
struct Pair {
    a: f64,
    b: f64,
}

#[grad]
impl Pair {
    fn abs(self) -> f64 {
        self.a * self.a + 3.0 * self.b * self.b
    }

    fn max(self, weight: f64) -> f64 {
        ((self.a * weight).exp() + (self.b * weight).exp()).ln()
    }

    fn sum(&self) -> f64 {
        self.a - 2.0 * self.b
    }
}

#[grad]
pub fn methods_named_like_builtins(x: &[f64]) -> f64 {
    let p = Pair { a: x[0], b: x[1] };
    let own = p.abs() * p.max(x[2]) + p.sum();
    let from_std = p.a.abs() * p.b.max(x[2]) + x.iter().sum::<f64>();
    own * from_std
}

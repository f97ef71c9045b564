//! kind: a `&mut self` method that changes fields which were read before it, and a copy taken in between
//! x: 0.8, -0.5, 1.2
//! value: 1.9775881683858052
//! gradient: 1.5939753115220041, -5.552989134087669, 3.559382584124411
//! hessian: -4.941797653758502, -1.9214377528167517, 6.37778912090152, -1.9214377528167517, 15.227051494393328, -9.246863949768066, 6.37778912090152, -9.246863949768066, 5.430751290127316

use tangent::{Differentiable, grad};

#[derive(Clone)]
#[derive(Differentiable)]
struct Body {
    position: f64,
    speed: f64,
    steps: usize,
}

#[grad]
impl Body {
    fn advance(&mut self, pull: f64) {
        self.steps += 1;
        self.speed -= pull * self.position.sin();
        self.position += self.speed / self.steps as f64;
    }
}

#[grad]
pub fn method_overwrites_self(x: &[f64]) -> f64 {
    let mut body = Body { position: x[0], speed: x[1], steps: 0 };
    let before = body.position * body.speed;
    body.advance(x[2]);
    let snapshot = body.clone();
    body.advance(body.position);
    body.advance(x[2]);
    before + snapshot.position * body.speed + snapshot.speed * body.position
}

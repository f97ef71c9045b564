use tangent::grad;

struct Steps([f64; 2]);

impl std::ops::Index<f64> for Steps {
    type Output = f64;

    fn index(&self, at: f64) -> &f64 {
        &self.0[at as usize]
    }
}

#[grad]
fn f(x: f64) -> f64 {
    let steps = Steps([2.0, 3.0]);
    x * steps[x]
}

fn main() {}

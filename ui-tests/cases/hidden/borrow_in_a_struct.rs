struct Sink<'a> {
    total: &'a mut f64,
}

impl Sink<'_> {
    fn put(self, value: f64) -> bool {
        *self.total += value;
        true
    }
}

#[tangent::grad]
fn f(x: f64) -> f64 {
    let mut total = 0.0;
    let sink = Sink { total: &mut total };
    if sink.put(x) { total } else { 0.0 }
}

tangent::differentiable!();

fn main() {}

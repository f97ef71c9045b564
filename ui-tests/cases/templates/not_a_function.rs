use tangent::adjoint;

fn cube(x: f64) -> f64 {
    x * x * x
}

#[adjoint(cube)]
struct Rule;

fn main() {}

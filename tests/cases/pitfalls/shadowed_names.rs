//! kind: names shadowed in the same block, in inner blocks, by another type, and the parameter itself
//! x: 0.4, 1.1, -0.7
//! value: -0.37429076732862004
//! gradient: -3.5565198414434978, -0.9145235075519468, 1.0941905011526123
//! hessian: -25.05036157201792, -11.5338635647279, 10.210993273056147, -11.5338635647279, -1.4181846659477442, 5.0918166068298625, 10.210993273056147, 5.0918166068298625, -0.931533669559397

use tangent::grad;

#[grad]
pub fn shadowed_names(x: &[f64]) -> f64 {
    let a = x[0] * x[1];
    let a = a.sin() + a;
    let mut b = x[2];
    let mut inner = 0.0;
    for i in 0..2 {
        b *= a;
        let a = a * x[i];
        let mut b = b + a;
        b *= b;
        let i = b * 0.5;
        inner += i * a;
    }
    let c = {
        let a = 2;
        let b = x[a] * b;
        b * b
    };
    let x = [x[1] * c, x[0] + b];
    let x = x[0] * x[1];
    x + a * b + inner
}

//! One line offers a file's items to differentiated code, and each call chooses what varies.

struct Spring {
    stiffness: f64,
    name: String,
}

impl Spring {
    fn energy(&self, stretch: &[f64]) -> f64 {
        0.5 * self.stiffness * stretch.iter().map(|s| square(*s)).sum::<f64>()
    }
}

fn square(x: f64) -> f64 {
    x * x
}

tangent::differentiable!();

fn main() {
    let (spring, stretch) = (Spring { stiffness: 3.0, name: "left".to_owned() }, [1.0, 2.0]);

    let by_stretch = tangent::differentiate!(|s: &[f64]| spring.energy(s));
    assert_eq!(by_stretch.value_and_grad(&stretch), (7.5, vec![3.0, 6.0]));
    assert_eq!(by_stretch.hessian(&stretch).as_slice(), [3.0, 0.0, 0.0, 3.0]);

    let by_spring = tangent::differentiate!(|s: &Spring| s.energy(&stretch)).grad(&spring);
    println!("The energy of the {} spring grows by {} with its stiffness.", spring.name, by_spring.stiffness);
}

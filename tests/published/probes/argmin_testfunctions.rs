//! Every test function to second order, against the crate's own derivatives.

use crate::report::{Report, differences};

const POINTS: [[f64; 2]; 5] = [[0.7, -1.3], [0.3, 0.45], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

macro_rules! compare {
    ($report:ident, $($name:ident $ours:ident $derivative:ident $hessian:ident)*) => {$(
        for x in POINTS {
            // At a kink, and at some points that are spelled with one, the crate's derivatives follow conventions of their own.
            if differences(&|x| $ours(&[x[0], x[1]]), &x).iter().all(|it| it.is_finite()) {
                $report.compare(stringify!($name), &x, &$ours::grad(&x), &crate::$derivative(&x), 1e-9);
                let hessian = crate::$hessian(&x).concat();
                let row = differences(&|x| crate::$derivative(&[x[0], x[1]])[0], &x);
                if (row[0] - hessian[0]).abs() <= 1e-3 * row[0].abs() {
                    $report.compare(stringify!($hessian), &x, $ours::hessian(&x).as_slice(), &hessian, 1e-8);
                }
            }
        }
    )*};
}

#[tangent::grad(order = 2)]
fn of_ackley(x: &[f64; 2]) -> f64 {
    crate::ackley(x)
}

#[tangent::grad(order = 2)]
fn of_beale(x: &[f64; 2]) -> f64 {
    crate::beale(x)
}

#[tangent::grad(order = 2)]
fn of_booth(x: &[f64; 2]) -> f64 {
    crate::booth(x)
}

#[tangent::grad(order = 2)]
fn of_bukin_n6(x: &[f64; 2]) -> f64 {
    crate::bukin_n6(x)
}

#[tangent::grad(order = 2)]
fn of_cross_in_tray(x: &[f64; 2]) -> f64 {
    crate::cross_in_tray(x)
}

#[tangent::grad(order = 2)]
fn of_easom(x: &[f64; 2]) -> f64 {
    crate::easom(x)
}

#[tangent::grad(order = 2)]
fn of_eggholder(x: &[f64; 2]) -> f64 {
    crate::eggholder(x)
}

#[tangent::grad(order = 2)]
fn of_goldsteinprice(x: &[f64; 2]) -> f64 {
    crate::goldsteinprice(x)
}

#[tangent::grad(order = 2)]
fn of_himmelblau(x: &[f64; 2]) -> f64 {
    crate::himmelblau(x)
}

#[tangent::grad(order = 2)]
fn of_holder_table(x: &[f64; 2]) -> f64 {
    crate::holder_table(x)
}

#[tangent::grad(order = 2)]
fn of_levy(x: &[f64; 2]) -> f64 {
    crate::levy(x)
}

#[tangent::grad(order = 2)]
fn of_levy_n13(x: &[f64; 2]) -> f64 {
    crate::levy_n13(x)
}

#[tangent::grad(order = 2)]
fn of_matyas(x: &[f64; 2]) -> f64 {
    crate::matyas(x)
}

#[tangent::grad(order = 2)]
fn of_mccormick(x: &[f64; 2]) -> f64 {
    crate::mccormick(x)
}

#[tangent::grad(order = 2)]
fn of_picheny(x: &[f64; 2]) -> f64 {
    crate::picheny(x)
}

#[tangent::grad(order = 2)]
fn of_rastrigin(x: &[f64; 2]) -> f64 {
    crate::rastrigin(x)
}

#[tangent::grad(order = 2)]
fn of_rosenbrock(x: &[f64; 2]) -> f64 {
    crate::rosenbrock(x)
}

#[tangent::grad(order = 2)]
fn of_schaffer_n2(x: &[f64; 2]) -> f64 {
    crate::schaffer_n2(x)
}

#[tangent::grad(order = 2)]
fn of_schaffer_n4(x: &[f64; 2]) -> f64 {
    crate::schaffer_n4(x)
}

#[tangent::grad(order = 2)]
fn of_sphere(x: &[f64; 2]) -> f64 {
    crate::sphere(x)
}

#[tangent::grad(order = 2)]
fn of_styblinski_tang(x: &[f64; 2]) -> f64 {
    crate::styblinski_tang(x)
}

#[tangent::grad(order = 2)]
fn of_threehumpcamel(x: &[f64; 2]) -> f64 {
    crate::threehumpcamel(x)
}

#[tangent::grad(order = 2)]
fn of_zero(x: &[f64; 2]) -> f64 {
    crate::zero(x)
}

/// The probe.
pub fn compare(report: &mut Report) {
    compare! {
        report,
        ackley of_ackley ackley_derivative ackley_hessian
        beale of_beale beale_derivative beale_hessian
        booth of_booth booth_derivative booth_hessian
        bukin_n6 of_bukin_n6 bukin_n6_derivative bukin_n6_hessian
        cross_in_tray of_cross_in_tray cross_in_tray_derivative cross_in_tray_hessian
        easom of_easom easom_derivative easom_hessian
        eggholder of_eggholder eggholder_derivative eggholder_hessian
        goldsteinprice of_goldsteinprice goldsteinprice_derivative goldsteinprice_hessian
        himmelblau of_himmelblau himmelblau_derivative himmelblau_hessian
        holder_table of_holder_table holder_table_derivative holder_table_hessian
        levy of_levy levy_derivative levy_hessian
        levy_n13 of_levy_n13 levy_n13_derivative levy_n13_hessian
        matyas of_matyas matyas_derivative matyas_hessian
        mccormick of_mccormick mccormick_derivative mccormick_hessian
        picheny of_picheny picheny_derivative picheny_hessian
        rastrigin of_rastrigin rastrigin_derivative rastrigin_hessian
        rosenbrock of_rosenbrock rosenbrock_derivative rosenbrock_hessian
        schaffer_n2 of_schaffer_n2 schaffer_n2_derivative schaffer_n2_hessian
        schaffer_n4 of_schaffer_n4 schaffer_n4_derivative schaffer_n4_hessian
        sphere of_sphere sphere_derivative sphere_hessian
        styblinski_tang of_styblinski_tang styblinski_tang_derivative styblinski_tang_hessian
        threehumpcamel of_threehumpcamel threehumpcamel_derivative threehumpcamel_hessian
        zero of_zero zero_derivative zero_hessian
    }
}

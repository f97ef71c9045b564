//! The crate's own `macro_rules!`, as expressions, statements and makers of impls.

use tangent::grad;

tangent::differentiable!();

macro_rules! horner {
    ($at:expr; $last:expr) => { $last };
    ($at:expr; $first:expr, $($rest:expr),+) => { $first + $at * horner!($at; $($rest),+) };
}

#[grad]
fn recursive_expression(x: &[f64]) -> f64 {
    x[1] * horner!(x[0] - x[2]; 1.0, -0.5 + x[3], 0.25)
}

macro_rules! scaled_square {
    ($value:expr) => {{
        let t = 3.0;
        let y = $value;
        t * y * y + $value
    }};
}

#[grad]
fn variables_of_the_same_name(x: &[f64]) -> f64 {
    let (t, y) = (x[0], x[1]);
    scaled_square!(t * y) + scaled_square!(scaled_square!(t)) + t
}

macro_rules! declare {
    ($name:ident = $value:expr) => {
        let hidden = $value;
        let $name = hidden.sin();
    };
}

#[grad]
fn statements_that_declare(x: &[f64]) -> f64 {
    let hidden = x[2];
    declare!(a = x[0] * hidden);
    declare!(b = a * x[1]);
    a * b * hidden
}

macro_rules! add_or_leave {
    ($total:ident, $value:expr) => {
        if $value > 1.5 {
            break;
        } else if $value < -1.0 {
            return $total;
        }
        $total += $value * $total
    };
}

#[grad]
fn writes_and_jumps(x: &[f64]) -> f64 {
    let mut total = 1.0;
    for v in x {
        add_or_leave!(total, *v);
    }
    total * x[0]
}

#[grad]
fn local_macro_sees_variables(x: &[f64]) -> f64 {
    let (mut total, scale) = (0.0_f64, x[0]);
    macro_rules! add {
        ($($at:literal)*) => { $(total += scale * x[$at] * total.cos();)* };
    }
    add!(1 2 3);
    total
}

struct Pair {
    a: f64,
    b: f64,
}

macro_rules! spread {
    ($($value:expr),*) => {{
        let mut a = 0.0;
        $(a += $value;)*
        let b = $crate::own_macros::gain(a);
        let Pair { a, b } = Pair { a, b };
        a * b
    }};
}

fn gain(x: f64) -> f64 {
    x.tanh()
}

#[grad]
fn fields_and_paths(x: &[f64]) -> f64 {
    let (a, b) = (x[0], x[1]);
    let mut spreads = vec![spread!(a, b, a * b)];
    spreads.push(spread!(x[2]));
    spreads.iter().product()
}

#[grad]
trait Shape {
    fn area(&self) -> f64;
}

macro_rules! shapes {
    ($($Name:ident: $factor:expr;)*) => {$(
        struct $Name(f64);

        impl Shape for $Name {
            fn area(&self) -> f64 {
                $factor * self.squared()
            }
        }

        impl $Name {
            fn squared(&self) -> f64 {
                horner!(self.0; 0.0, 0.0, 1.0)
            }
        }
    )*};
}

shapes! {
    Square: 1.0;
    Disc: 3.0 + 0.14;
}

#[grad]
fn impls_that_a_macro_makes(x: &[f64]) -> f64 {
    Square(x[0]).area() * Disc(x[1]).area()
}

check! {
    recursive_expression,
    variables_of_the_same_name,
    statements_that_declare,
    writes_and_jumps,
    local_macro_sees_variables,
    fields_and_paths,
    impls_that_a_macro_makes,
}

//! Variables, tuples, blocks and references.

use crate::mixing::digest;
use tangent::grad;

#[grad]
fn shadowing(x: &[f64]) -> f64 {
    let a = x[0] * x[1];
    let a = a.sin() * a;
    let b = {
        let a = a * x[2];
        a * a
    };
    a * b
}

#[grad]
#[allow(clippy::assign_op_pattern)]
fn overwrite_after_use(x: &[f64]) -> f64 {
    let mut a = x[0];
    let b = a * x[1];
    a = b * a;
    a = a.sin();
    a * b
}

#[grad]
fn deferred_initialization(x: &[f64]) -> f64 {
    let (a, b);
    if x[0] > 0.0 {
        a = x[1] * x[2];
        b = a;
    } else {
        b = x[3];
        a = 2.0;
    }
    a * b
}

#[grad]
fn constant_then_varying_then_constant(x: &[f64]) -> f64 {
    let mut a = 2.0;
    let mut total = a * x[0];
    a = x[1];
    total *= a;
    a = 3.0;
    total * a
}

#[grad]
fn nested_tuples(x: &[f64]) -> f64 {
    let mut t = (x[0], (x[1], 2_usize));
    t.1.0 *= t.0;
    t.0 = x[3];
    let (a, (b, i)) = t;
    a * b * x[i]
}

#[grad]
fn destructuring_assignment(x: &[f64]) -> f64 {
    let (mut a, mut b) = (x[0], x[1]);
    for _ in 0..3 {
        (a, b) = (b, a * b);
    }
    a + 2.0 * b
}

#[grad]
#[allow(clippy::assign_op_pattern)]
fn operand_overwritten_by_later_operand(x: &[f64]) -> f64 {
    let mut a = x[0];
    let b = a * {
        a = x[1] * a;
        a
    };
    b * a
}

#[grad]
fn shared_references(x: &[f64]) -> f64 {
    let a = x[0] * x[1];
    let once = &a;
    let twice = &once;
    **twice * once.sin()
}

#[grad]
fn mutable_reference(x: &[f64]) -> f64 {
    let mut a = x[0];
    let before = a * a;
    let r = &mut a;
    *r *= x[1];
    *r = r.sin();
    a * before
}

#[grad]
fn reference_outlives_its_index(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut i = 1;
    let r = &mut v[i];
    i += 2;
    *r *= x[i];
    digest(&v)
}

#[grad]
fn reference_chosen_at_run_time(x: &[f64]) -> f64 {
    let (mut a, mut b) = (x[0], x[1]);
    let r = if a > b { &mut a } else { &mut b };
    *r *= x[2];
    a * a * b
}

#[grad]
fn reseated_reference(x: &[f64]) -> f64 {
    let mut best = &x[0];
    let mut total = 0.0;
    for v in x {
        if v > best {
            best = v;
        }
        total += best * v;
    }
    total
}

#[grad]
fn names_like_generated_ones(x: &[f64]) -> f64 {
    let (d_x, stack, d) = (x[0] * x[1], x[2].sin(), x[3]);
    let (d_d, seed, pullback) = (d * d_x, stack * d, x[4]);
    d_d * seed * pullback
}

#[grad]
fn raw_identifiers(x: &[f64]) -> f64 {
    let r#type = x[0] * x[1];
    let r#loop = r#type.sin();
    r#type * r#loop
}

type Real = f64;

const SCALE: Real = 1.5;
static WEIGHTS: [Real; 2] = [0.5, -2.0];

#[grad]
fn aliases_constants_and_statics(x: &[f64]) -> f64 {
    let a: Real = SCALE * x[0];
    Real::sin(a) * WEIGHTS[1] * x[1] * std::f64::consts::PI
}

#[grad]
fn conversions(x: &[f64]) -> f64 {
    let a: f64 = 3_u8.into();
    let pair: [f64; 2] = (x[0] * a, x[1]).into();
    let boxed: Box<f64> = x[2].into();
    digest(&Vec::from(pair)) * *boxed
}

#[grad]
fn standard_macros(x: &[f64]) -> f64 {
    let a = x[0] * x[1];
    assert!(a.is_finite(), "{a} overflowed");
    assert_eq!(x.len(), 6);
    debug_assert!(a != 0.0);
    println!("{a} {:.2}", x[2]);
    if a > 100.0 {
        panic!("too large: {a}");
    }
    a * a
}

check! {
    shadowing,
    overwrite_after_use,
    deferred_initialization,
    constant_then_varying_then_constant,
    nested_tuples,
    destructuring_assignment,
    operand_overwritten_by_later_operand,
    shared_references,
    mutable_reference,
    reference_outlives_its_index,
    reference_chosen_at_run_time,
    reseated_reference,
    names_like_generated_ones,
    raw_identifiers,
    aliases_constants_and_statics,
    conversions,
    standard_macros,
}

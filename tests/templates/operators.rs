//! The arithmetic operators, their assigning forms, and operands that are constant, borrowed or the same.

#![allow(clippy::op_ref, clippy::eq_op, clippy::misrefactored_assign_op, reason = "the spellings under test")]

rules! {
    neg(x) { -x } at [0.7], [0.0];
    add(x, y) { x + y } at [0.7, -1.3];
    sub(x, y) { x - y } at [0.7, -1.3];
    mul(x, y) { x * y } at [0.7, -1.3], [0.0, 2.5];
    div(x, y) { x / y } at [0.7, -1.3], [0.0, 2.5];
    rem(x, y) { x % y } at [7.3, 2.0], [-7.3, 2.0], [7.3, -2.0], [-7.3, -2.0], [0.7, 2.0];

    add_assign(x, y) { let mut z = x; z += y; z } at [0.7, -1.3];
    sub_assign(x, y) { let mut z = x; z -= y; z } at [0.7, -1.3];
    mul_assign(x, y) { let mut z = x; z *= y; z } at [0.7, -1.3], [2.5, 0.0];
    div_assign(x, y) { let mut z = x; z /= y; z } at [0.7, -1.3], [0.0, 2.5];
    rem_assign(x, y) { let mut z = x; z %= y; z } at [7.3, 2.0], [-7.3, 2.0];

    constant_on_the_left(x) { (2.0 - x) * (3.0 / x) + 7.3 % x + 0.5 * (1.5 + x) } at [1.7], [-2.0];
    constant_on_the_right(x) { (x - 2.0) * (x / 3.0) + x % 0.8 + (x + 1.5) * 0.5 } at [1.7], [-2.0];

    neg_borrowed(x) { -&x } at [0.7];
    add_borrowed(x, y) { &x + y } at [0.7, -1.3];
    sub_borrowed(x, y) { x - &y } at [0.7, -1.3];
    mul_borrowed(x, y) { &x * &y } at [0.7, -1.3];
    div_borrowed(x, y) { &x / &y } at [0.7, -1.3];
    rem_borrowed(x, y) { &x % &y } at [7.3, 2.0];
    mul_assign_borrowed(x, y) { let mut z = x; z *= &y; z } at [0.7, -1.3];

    add_itself(x) { x + x } at [0.7];
    sub_itself(x) { x - x + x } at [0.7];
    mul_itself(x) { x * x } at [0.7];
    div_itself(x) { x / x + x } at [0.7];
    add_assign_itself(x) { let mut z = x; z += z; z } at [0.7];
    sub_assign_itself(x) { let mut z = x; z -= z; z + x } at [0.7];
    mul_assign_itself(x) { let mut z = x; z *= z; z *= z; z } at [0.7];
    div_assign_itself(x) { let mut z = x; z /= z * z; z } at [0.7];
}

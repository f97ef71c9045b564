//! The assigning operators on places other than a local: an element, a field, the target of a `&mut`.

use crate::rule::Double;
use crate::support::entry_points;
use tangent::grad;

macro_rules! assigning {
    ($($name:ident $operator:tt;)*) => {$(
        mod $name {
            use super::*;

            #[grad]
            fn element(x: &[f64]) -> f64 {
                let mut v = x.to_vec();
                let before = v[0].sin();
                v[0] $operator v[1];
                before * v[0]
            }

            #[grad]
            fn field(x: &[f64]) -> f64 {
                let mut hidden = Double { value: x[0] };
                let before = hidden.value.sin();
                hidden.value $operator x[1];
                before * hidden.value
            }

            #[grad]
            fn target(x: &[f64]) -> f64 {
                let mut local = x[0];
                let before = local.sin();
                let borrowed = &mut local;
                *borrowed $operator x[1];
                before * local
            }

            #[test]
            fn matches_differences() {
                for function in [entry_points!(element), entry_points!(field), entry_points!(target)] {
                    function.check_against_differences(&[2.3, -0.7]);
                }
            }
        }
    )*};
}

assigning! {
    add +=;
    sub -=;
    mul *=;
    div /=;
    rem %=;
}

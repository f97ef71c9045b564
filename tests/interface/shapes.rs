//! Directions, seeds and buffers whose maps have other keys than their values'.

use crate::support::assert_panics;
use std::collections::{BTreeMap, HashMap};
use tangent::{Differentiable, grad};

/// It has neither `Hash` nor `Debug`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Id(u8);

#[derive(Clone, Differentiable)]
struct Table {
    rows: Vec<BTreeMap<Id, f64>>,
    named: HashMap<&'static str, f64>,
}

fn table(id: u8, name: &'static str) -> Table {
    Table { rows: vec![[(Id(1), 2.0), (Id(id), 3.0)].into()], named: [("a", 5.0), (name, 7.0)].into() }
}

#[grad]
fn weigh(table: &Table) -> f64 {
    table.rows[0][&Id(1)] * table.named[&"a"]
}

#[grad]
fn copy(table: &Table) -> Table {
    table.clone()
}

#[test]
fn other_keys_are_refused_at_any_depth() {
    let at = table(2, "b");
    assert_eq!(weigh::jvp(&at, &table(2, "b")), (10.0, 20.0));
    assert_eq!(copy::backward(copy::forward(&at).1, &at, table(2, "b")).to_scalars(), at.to_scalars());
    for mut other in [table(3, "b"), table(2, "c")] {
        assert_panics("the direction for `table` has a map with other keys", || weigh::jvp(&at, &other));
        let seed = "the seed for the result has a map with other keys";
        assert_panics(seed, || copy::vjp(&at, other.clone()));
        assert_panics(seed, || copy::backward(copy::forward(&at).1, &at, other.clone()));
        assert_panics("`table` has other keys", || weigh::backward(weigh::forward(&at).1, &other, 1.0));

        let before = other.to_scalars();
        assert_panics("the buffer for `table` has a map with other keys", || {
            weigh::grad_into(&at, &mut other)
        });
        assert_panics("other keys than the gradient", || other.add_scaled_gradient(1.0, &at));
        assert_eq!(other.to_scalars(), before);
    }
}

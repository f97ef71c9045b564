//! The rules for containers and indexing, called as generated code calls them.

use std::collections::{BTreeMap, HashMap, VecDeque};
use tangent_runtime::__private::*;
use tangent_runtime::Differentiable;

/// Checks a method that only moves and copies elements, with `v`, and `x` as any varying argument.
///
/// All inputs are distinct, and the seed of each output is its own value. So the derivative of an input is
/// its value times the number of its copies among the outputs.
macro_rules! check {
    ($v:expr, $method:ident $sweep:ident($($argument:expr => $slot:tt),*) $(, $x:ident = $value:expr)?) => {{
        $(let $x = $value;)?
        #[allow(unused_mut)]
        let (mut plain, mut v) = ($v, $v);
        let expected = plain.$method($($argument),*).owned_copy();
        let (result, pullback) = v.$sweep([false; 1 $(+ check!(@one $slot))*], $($argument),*);
        let result = result.owned_copy();
        assert_eq!((&result, &v), (&expected, &plain));
        let outputs = [result.to_scalars(), v.to_scalars()].concat();
        let mut d = v.to_adjoint();
        $(let mut $x = ($x.owned_copy(), nothing_like(&$x));)?
        pullback(None, $(check!(@none $slot),)* lend(&mut d), $(check!(@slot $slot),)* result.to_adjoint());
        assert_counts(&$v, d, &outputs, stringify!($method));
        $(assert_counts(&$x.0, take(&mut $x.1), &outputs, stringify!($method));)?
    }};
    (@one $slot:tt) => { 1 };
    (@none $slot:tt) => { None };
    (@slot _) => { absent() };
    (@slot $x:ident) => { lend(&mut $x.1) };
}

trait OwnedCopy: Parameter {
    fn owned_copy(&self) -> Self::Gradient {
        let mut copy = self.zero_gradient();
        copy.assign(self.to_adjoint());
        copy
    }
}

impl<T: Parameter> OwnedCopy for T {}

fn nothing_like<T: Varying>(_: &T) -> T::Adjoint {
    Adjoint::nothing()
}

#[track_caller]
fn assert_counts<T: Differentiable>(input: &T, adjoint: T::Adjoint, outputs: &[f64], method: &str) {
    let mut gradient = input.zero_gradient();
    gradient.assign(adjoint);
    let copies = |x: f64| outputs.iter().filter(|&&y| y == x).sum::<f64>();
    let expected: Vec<f64> = input.to_scalars().into_iter().map(copies).collect();
    assert_eq!(gradient.to_scalars(), expected, "{method}");
}

fn v() -> Vec<f64> {
    vec![3.0, 1.0, 5.0, 2.0, 4.0]
}

#[test]
fn slices() {
    check!(v(), first first_sweep());
    check!(v(), last last_sweep());
    check!(Vec::<f64>::new(), last last_sweep());
    check!(v(), get get_sweep(2 => _));
    check!(v(), get get_sweep(9 => _));
    check!(v(), split_first split_first_sweep());
    check!(v(), split_last split_last_sweep());
    check!(v(), fill fill_sweep(x => x), x = 7.0);
    check!([1.0, 2.0, 3.0], swap swap_sweep(0 => _, 2 => _));
    check!(v(), reverse reverse_sweep());
    check!(v(), rotate_left rotate_left_sweep(2 => _));
    check!(v(), rotate_right rotate_right_sweep(1 => _));
    check!(vec![1.0, 2.0], copy_from_slice copy_from_slice_sweep(&x => x), x = [7.0, 8.0]);
    check!(vec![1.0, 2.0], clone_from_slice clone_from_slice_sweep(&x => x), x = vec![7.0, 8.0]);
    check!(v(), copy_within copy_within_sweep(..3 => _, 1 => _));
    check!([vec![1.0], vec![], vec![2.0, 3.0]], concat concat_sweep());
    check!(vec![[1.0, 2.0], [3.0, 4.0]], concat concat_sweep());
}

#[test]
fn vectors() {
    check!(v(), push push_sweep(x => x), x = 7.0);
    check!(v(), pop pop_sweep());
    check!(Vec::<f64>::new(), pop pop_sweep());
    check!(v(), clear clear_sweep());
    check!(v(), truncate truncate_sweep(2 => _));
    check!(v(), reserve reserve_sweep(2 => _));
    check!(v(), insert insert_sweep(1 => _, x => x), x = 7.0);
    check!(v(), remove remove_sweep(1 => _));
    check!(v(), swap_remove swap_remove_sweep(1 => _));
    check!(v(), swap_remove swap_remove_sweep(4 => _));
    check!(v(), resize resize_sweep(8 => _, x => x), x = 7.0);
    check!(v(), resize resize_sweep(2 => _, x => x), x = 7.0);
    check!(v(), extend_from_slice extend_from_slice_sweep(&x => x), x = vec![7.0, 8.0]);
    check!(v(), append append_sweep(&mut x.clone() => x), x = vec![7.0, 8.0]);
    check!(v(), split_off split_off_sweep(2 => _));
}

#[test]
fn reordering() {
    check!(v(), sort_by sort_by_sweep(f64::total_cmp => _));
    check!(v(), sort_unstable_by sort_unstable_by_sweep(|a, b| b.total_cmp(a) => _));
    check!(v(), sort_by_key sort_by_key_sweep(|x| *x as u8 % 2 => _));
    check!(v(), retain retain_sweep(|x| *x > 2.5 => _));
}

#[test]
fn queues_maps_and_options() {
    check!(VecDeque::from(v()), push_back push_back_sweep(x => x), x = 7.0);
    check!(VecDeque::from(v()), push_front push_front_sweep(x => x), x = 7.0);
    check!(VecDeque::from(v()), pop_back pop_back_sweep());
    check!(VecDeque::from(v()), pop_front pop_front_sweep());
    check!(VecDeque::from(v()), front front_sweep());
    check!(VecDeque::from(v()), back back_sweep());
    check!(HashMap::from([("a".to_owned(), 1.0)]), get get_sweep("a" => _));
    check!(HashMap::from([(1, 1.0), (2, 2.0)]), insert insert_sweep(2 => _, x => x), x = 7.0);
    check!(BTreeMap::from([(1, 1.0), (2, 2.0)]), insert insert_sweep(3 => _, x => x), x = 7.0);
    check!(BTreeMap::from([(1, 1.0), (2, 2.0)]), remove remove_sweep(&1 => _));
    check!(Some(1.0), replace replace_sweep(x => x), x = 7.0);
}

#[test]
fn pullbacks_hold_no_borrow_and_leave_zeros_past_the_end() {
    fn sweep(v: &mut Vec<f64>, limit: &f64) -> impl FnOnce(&mut Seq<f64>, &mut f64) + use<> {
        let ((), push) = v.push_sweep([false; 2], 9.0);
        let (_, first) = v.first_sweep([false]);
        let ((), retain) = v.retain_sweep([false; 2], |x| x > limit);
        move |d, d_x| {
            retain(None, None, lend(d), absent(), Inert);
            first(None, lend(d), 0.5);
            push(None, None, lend(d), lend(d_x), Inert);
        }
    }
    let (mut d, mut d_x) = (Seq::from(vec![1.0, 2.0]), 0.0);
    sweep(&mut vec![1.0, 5.0], &2.0)(&mut d, &mut d_x);
    assert_eq!((d.0.into_vec(), d_x), (vec![0.5, 1.0, 0.0], 2.0));
}

#[test]
fn keys_lead_into_adjoints() {
    let (values, mut d) = (&v(), Seq::<f64>::nothing());
    let direct = route(values.locate(&1));
    *follow(&mut d, direct.key(1)) += 1.0;
    accumulate(follow(&mut d, values.locate(&(3..))), [2.0, 3.0]);
    assert_eq!((size_of_val(&direct), &d.0[..5]), (0, &[0.0, 1.0, 0.0, 2.0, 3.0][..]));

    let lens = Lens::<Seq<f64>, f64> { at: [2; 6], follow: |d, at| &mut d[at[0] * at[1]] };
    assert_eq!(*follow(&mut d, route(lens).key(0)), 3.0);
    let Inert = *follow(&mut Inert, lens);
    let Inert = *follow(&mut Inert, route(Inert).key(0));

    let mut total = 0.0;
    accumulate_each(&mut total, d);
    assert_eq!((total, sequence_len(&values)), (6.0, 5));

    let map = HashMap::from([("a".to_owned(), 1.0)]);
    let mut d = nothing_like(&map);
    *follow(&mut d, map.locate(&"a")) += 4.0;
    assert_eq!(d.0["a"], 4.0);
}

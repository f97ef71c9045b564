//! The macros and rules that generated code calls, invoked as it invokes them.
#![allow(non_camel_case_types, unused_imports, clippy::let_unit_value)]

use rt::rules::*;
use tangent_runtime::__private as rt;

fn first_above<T: PartialOrd>(values: &[T], limit: T) -> Option<usize> {
    values.iter().position(|value| *value > limit)
}

fn double(x: f64) -> f64 {
    2.0 * x
}

enum double {}

impl double {
    const SIDE: rt::Ruled = rt::Ruled;

    fn sweep(_: [bool; 1], x: f64) -> (f64, impl FnOnce(rt::Reread<'_>, rt::Slot<'_, f64>, f64) + use<>) {
        (double(x), |_: rt::Reread<'_>, d_x: rt::Slot<'_, f64>, seed: f64| d_x.add(2.0 * seed))
    }
}

#[test]
fn a_companion_is_found() {
    let mut d_x = 0.0;
    let (once, first) = rt::sweep!(double, [false], 3.0);
    let (twice, second) = rt::sweep_only!(self::double, [false], once);
    second(None, rt::lend(&mut d_x), 1.0);
    first(None, rt::absent(), 1.0);
    assert_eq!((twice, d_x), (12.0, 2.0));
}

#[test]
fn a_discrete_result_needs_no_companion() {
    let (mut x, mut d_x) = (vec![1.0, 5.0], rt::Seq::from(vec![0.0; 2]));
    let (found, pullback) = rt::sweep!(first_above, [true, false], &x, 2.0);
    let (_, other) = rt::sweep!(first_above::<f64>, [false, false], &x[1..], 2.0);
    x.push(1.0);
    fn owned<T: 'static>(pullback: T) -> T {
        pullback
    }
    owned(other)(None, None, rt::absent(), rt::absent(), rt::Inert);
    owned(pullback)(Some(&x[..2]), None, rt::lend(&mut d_x), rt::lend(&mut 0.0), rt::Inert);
    assert_eq!(found, Some(1));
}

struct Counter(u32);

impl Counter {
    fn draw<T: From<u32>>(&mut self, step: u32) -> T {
        self.0 += step;
        self.0.into()
    }
}

#[test]
fn a_method_of_a_constant_type_runs_plainly() {
    let counter = &mut Counter(1);
    let (value, pullback) = rt::method!(&mut *counter, draw::<f64>, draw_sweep, [false, false], 2);
    pullback(None, None, rt::lend(&mut rt::Inert), rt::absent(), 1.0);
    assert_eq!((value, counter.0), (3.0, 3));

    let indices = vec![4_usize];
    assert!(rt::method!(&indices, contains, contains_sweep, [false, false], &4).0);
}

#[test]
fn a_method_of_a_varying_type_takes_its_rule() {
    let (x, mut d_x) = (3.0_f64, 0.0);
    let (value, pullback) = rt::method!(&x, powi, powi_sweep, [false, false], 2);
    pullback(None, None, rt::lend(&mut d_x), rt::absent(), 1.0);
    assert_eq!((value, d_x), (9.0, 6.0));

    let (mut v, mut d_v) = (vec![1.0, 2.0], rt::Seq::from(vec![1.0, 0.0]));
    let borrowed = &mut v;
    let (_, pullback) = rt::method!(&mut *borrowed, reverse, reverse_sweep, [false]);
    pullback(None, rt::lend(&mut d_v), rt::Inert);
    assert_eq!((v, d_v.0.into_vec()), (vec![2.0, 1.0], vec![0.0, 1.0]));
}

#[test]
fn an_unreached_seed_hides_a_singularity() {
    let mut d_x = 0.0_f32;
    0.0_f32.sqrt_sweep([false]).1(None, rt::lend(&mut d_x), -0.0);
    assert_eq!(d_x, 0.0);
}

#[test]
fn a_witness_follows_inference() {
    let (of_vec, of_float, of_counter) = (rt::witness(), rt::witness(), rt::witness());
    let (mut v, x) = (Vec::new(), 1.5);
    rt::witness!(of_vec, v);
    rt::witness!(of_float, x);
    rt::witness!(of_counter, Counter(0));
    let borrowed = &&x;
    v.push(borrowed.as_float_());
    let (mut d_v, mut d_x) = (of_vec.zero(), of_float.zero());
    d_v[1] += 2.0;
    d_x += d_v[1];
    let _: (rt::Inert, rt::adjoint_of!(Counter), rt::adjoint_of!(f32)) = (of_counter.zero(), rt::Inert, 0.0);
    assert_eq!(d_x, 2.0);
}

#[test]
fn any_part_of_a_constant_is_constant() {
    rt::parts!(mass, r#type; as_Point);
    let _: &mut rt::Inert = rt::Inert.as_Point().mass().r#type();
}

#[test]
fn map_pops_last_first() {
    let (mut calls, mut d) = (rt::Stack::empty(), [0.0; 2]);
    let (squares, pullback) = [2.0, 3.0].map_sweep([false; 2], &mut |x: f64| {
        calls.push(x);
        x * x
    });
    pullback(None, None, rt::lend(&mut d), &mut |d_x, seed| *d_x += 2.0 * calls.pop() * seed, [1.0, 10.0]);
    assert_eq!((squares, d), ([4.0, 9.0], [4.0, 60.0]));
}

#[test]
fn ranges_span_their_whole_type() {
    assert_eq!(
        [rt::range_len(-100_i8, 100), rt::range_len(3, 1), rt::inclusive_len(0_u8, 255)],
        [200, 0, 256]
    );
    assert_eq!(rt::range_at(-100_i8, 199), 99);
    let mut items = rt::items(vec![1, 2, 3, 4, 5]);
    assert_eq!([items.at(1), items.at_back(3), items.at(2), items.len()], [2, 4, 3, 5]);
}

use super::lists::{self, MAX_KEPT};
use super::*;
use alloc::{rc::Rc, vec::Vec};

fn with_room<T>(capacity: usize) -> Pooled<T> {
    let mut empty = Pooled::new();
    empty.reserve(capacity);
    empty
}

#[test]
fn a_block_serves_another_type_of_its_layout_and_no_other() {
    let address = with_room::<f64>(100).as_ptr().addr();
    let (bytes, pairs) = (with_room::<u8>(1024), with_room::<(u64, u64)>(64));
    assert_ne!(bytes.as_ptr().addr(), address);
    assert_eq!((pairs.as_ptr().addr(), pairs.capacity()), (address, 64));
}

#[test]
fn elements_survive_growth_and_are_dropped_once() {
    let counted = Rc::new(());
    let mut all = Pooled::new();
    all.pad(2, || (0, counted.clone()));
    (2..990).for_each(|at| all.push((at, counted.clone())));
    all.pad(1000, || (0, counted.clone()));
    assert!(all.iter().map(|it| it.0).eq((0..1000).map(|at| if (2..990).contains(&at) { at } else { 0 })));
    let held = counted.clone();
    let closure = PooledBox::<dyn Fn() -> usize>::new(boxed(move || Rc::strong_count(&held)));
    assert_eq!(closure(), 1002);
    drop((all, closure, PooledBox::new(boxed(()))));
    assert_eq!(Rc::strong_count(&counted), 1);
}

#[test]
fn elements_without_a_size_need_no_block() {
    let mut units = Pooled::new();
    units.pad(1 << 10, || ());
    units.push(());
    assert_eq!(units.len(), 1025);
}

#[test]
fn a_request_that_cannot_be_met_leaves_the_elements() {
    let mut numbers: Pooled<u64> = (0..3).collect();
    numbers.reserve(usize::MAX / 2);
    assert_eq!(numbers[..], [0, 1, 2]);
}

#[test]
fn no_more_blocks_are_kept_than_were_asked_for() {
    for capacity in [64, 512] {
        drop(with_room::<u64>(capacity));
        (0..10).for_each(|_| drop(Pooled::from(Vec::<u64>::with_capacity(capacity))));
        let (layout, _first) = (Layout::array::<u64>(capacity).unwrap(), with_room::<u64>(capacity));
        assert!(!lists::has(layout));
    }
}

#[test]
fn lengths_that_drift_share_a_block() {
    (4100..8000).chain((4100..8000).rev()).for_each(|length| drop(with_room::<u64>(length)));
    let kept = (2048..=16384).filter(|&size| lists::has(Layout::array::<u64>(size).unwrap()));
    assert_eq!(kept.collect::<Vec<_>>(), [8192]);
}

#[test]
fn a_full_pool_starts_over() {
    drop((0..=MAX_KEPT / MAX_BLOCK).map(|_| with_room(MAX_BLOCK)).collect::<Vec<Pooled<u8>>>());
    let _last = with_room::<u8>(MAX_BLOCK);
    assert!(!lists::has(Layout::array::<u8>(MAX_BLOCK).unwrap()));
}

#[test]
fn a_thin_box_calls_and_drops_its_closure() {
    let shared = alloc::rc::Rc::new(3_u128);
    let held = shared.clone();
    let closure = ThinBox::<dyn Fn(u128) -> u128>::new(headed(move |factor| factor * *held));
    assert_eq!((closure(2), closure(5), size_of_val(&closure)), (6, 15, size_of::<usize>()));
    drop(closure);
    assert_eq!(alloc::rc::Rc::strong_count(&shared), 1);
}

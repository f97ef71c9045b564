//! Side effects. What each returns depends on how many came before it.

use std::cell::RefCell;

thread_local!(static LOG: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) });

/// The result of `run`, and the sites of its effects in order.
pub fn observe<T>(run: impl FnOnce() -> T) -> (T, Vec<u32>) {
    LOG.take();
    (run(), LOG.take())
}

pub fn note(site: u32) {
    LOG.with_borrow_mut(|log| log.push(site));
}

/// An index below 4.
pub fn tick(site: u32) -> usize {
    note(site);
    LOG.with_borrow(|log| (log.len() + log.len() / 5) % 4)
}

pub fn draw(site: u32) -> f64 {
    0.35 + 0.3 * tick(site) as f64
}

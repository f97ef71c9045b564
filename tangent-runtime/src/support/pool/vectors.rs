//! Vectors from the pool.

use super::{Layout, MAX_BLOCK, NonNull, acquire, lists, release};
use alloc::vec::Vec;
use core::mem::{ManuallyDrop, needs_drop};
use core::ops::{Deref, DerefMut};

/// Above this many elements, spare room and spare blocks are worth some time to avoid.
const LONG: usize = 1024;

/// A `Vec` that grows into the pool's blocks, and leaves its own there.
#[derive(Debug)]
pub struct Pooled<T>(ManuallyDrop<Vec<T>>);

impl<T> Pooled<T> {
    #[inline(always)]
    pub const fn new() -> Self {
        Pooled(ManuallyDrop::new(Vec::new()))
    }

    #[inline(always)]
    pub fn with_capacity(capacity: usize) -> Self {
        let mut empty = Pooled::new();
        empty.reserve(capacity);
        empty
    }

    #[inline(always)]
    pub fn into_vec(mut self) -> Vec<T> {
        core::mem::take(&mut self.0)
    }

    /// Makes room for `additional` more elements, if there is that much memory.
    #[inline(always)]
    pub fn reserve(&mut self, additional: usize) {
        if self.capacity() - self.len() < additional {
            core::hint::cold_path();
            let (first, len, capacity) = core::mem::take(&mut *self.0).into_raw_parts();
            // SAFETY: they are the parts of a `Vec`, and come back as those of one with the same elements.
            unsafe {
                let (first, capacity) = regrown(first, len, capacity, additional);
                self.0 = ManuallyDrop::new(Vec::from_raw_parts(first, len, capacity));
            }
        }
    }

    #[inline(always)]
    pub fn push(&mut self, element: T) {
        self.reserve(1);
        self.0.push(element);
    }

    #[inline]
    pub fn extend(&mut self, elements: impl IntoIterator<Item = T>) {
        let elements = elements.into_iter();
        let (least, most) = elements.size_hint();
        self.reserve(least);
        // The `Vec` would grow outside the pool.
        if most == Some(least) { self.0.extend(elements) } else { elements.for_each(|it| self.push(it)) }
    }

    /// Lengthens it to `len`, if it is shorter.
    #[inline(always)]
    pub fn pad(&mut self, len: usize, element: impl Fn() -> T) {
        if self.len() < len {
            core::hint::cold_path();
            let (first, old, capacity) = core::mem::take(&mut *self.0).into_raw_parts();
            // SAFETY: they are the parts of a `Vec`, and come back as those of one with `len` elements.
            unsafe {
                let (first, capacity) = padded(first, old, capacity, len, element);
                self.0 = ManuallyDrop::new(Vec::from_raw_parts(first, len, capacity));
            }
        }
    }

    #[inline]
    pub fn repeated(element: T, len: usize) -> Self
    where
        T: Clone,
    {
        let mut all = Pooled::new();
        all.pad(len, || element.clone());
        all
    }

    #[inline]
    pub fn copied(elements: &[T]) -> Self
    where
        T: Clone,
    {
        let mut copy = Pooled::with_capacity(elements.len());
        copy.0.extend_from_slice(elements);
        copy
    }
}

impl<T> Default for Pooled<T> {
    #[inline(always)]
    fn default() -> Self {
        Pooled::new()
    }
}

impl<T: Clone> Clone for Pooled<T> {
    #[inline]
    fn clone(&self) -> Self {
        Pooled::copied(self)
    }
}

impl<T> From<Vec<T>> for Pooled<T> {
    #[inline(always)]
    fn from(elements: Vec<T>) -> Self {
        Pooled(ManuallyDrop::new(elements))
    }
}

impl<T> FromIterator<T> for Pooled<T> {
    #[inline]
    fn from_iter<Elements: IntoIterator<Item = T>>(elements: Elements) -> Self {
        let mut all = Pooled::new();
        all.extend(elements);
        all
    }
}

impl<T: Clone> IntoIterator for Pooled<T> {
    type Item = T;
    type IntoIter = Elements<T>;

    #[inline(always)]
    fn into_iter(self) -> Elements<T> {
        Elements(0..self.len(), self)
    }
}

/// The block goes back to the pool when this is dropped.
pub struct Elements<T>(core::ops::Range<usize>, Pooled<T>);

impl<T: Clone> Iterator for Elements<T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        self.0.next().map(|at| self.1[at].clone())
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<'a, T> IntoIterator for &'a Pooled<T> {
    type Item = &'a T;
    type IntoIter = core::slice::Iter<'a, T>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T> Deref for Pooled<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Pooled<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T> AsRef<[T]> for Pooled<T> {
    #[inline(always)]
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for Pooled<T> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T> Drop for Pooled<T> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.capacity() > 0 && (size_of::<T>() > 0 || needs_drop::<T>()) {
            // SAFETY: the `Vec` is not used again.
            unsafe { recycle(self.as_mut_ptr(), self.len(), self.capacity()) }
        }
    }
}

/// The capacity of every short `Vec`. With a constant size, finding the list takes no arithmetic.
#[inline(always)]
const fn small<T>() -> usize {
    const BYTES: usize = 128;
    if size_of::<T>() == 0 { 1 } else { (BYTES / size_of::<T>()).next_power_of_two() }
}

/// With few sizes, a block soon fits again: there are two in each doubling, and eight where the waste would matter.
#[inline(always)]
fn rounded(capacity: usize) -> usize {
    let power = capacity.checked_next_power_of_two().unwrap_or(capacity);
    let step = (if capacity <= LONG { power / 4 } else { power / 16 }).max(1);
    capacity.checked_add(step - 1).map_or(capacity, |sum| sum & !(step - 1)).max(capacity)
}

/// The capacity of a free block that is up to twice as large. Without one, the new block replaces one that is down to half as
/// large. So lengths that drift leave one block in each doubling, not one of each size.
#[inline(never)]
fn nearest<T>(capacity: usize) -> usize {
    let free_within = |least: usize, most: usize| {
        core::iter::successors(Some(rounded(least)), |size| Some(rounded(size + 1)))
            .take_while(|&size| size <= most)
            .find_map(|size| Some((size, Layout::array::<T>(size).ok().filter(|&it| lists::has(it))?)))
    };
    if let Some((roomy, _)) = free_within(capacity, 2 * capacity) {
        return roomy;
    }
    if let Some((_, outgrown)) = free_within(capacity / 2, capacity) {
        lists::discard(outgrown);
    }
    rounded(capacity)
}

/// The parts of an empty `Vec` with this capacity, unless there is no memory.
#[inline(always)]
fn block<T>(capacity: usize) -> Option<(*mut T, usize)> {
    Some((acquire(Layout::array::<T>(capacity).ok()?)?.cast().as_ptr(), capacity))
}

/// # Safety
///
/// The caller gives up the parts of a `Vec`.
#[inline(never)]
unsafe fn regrown<T>(first: *mut T, len: usize, capacity: usize, additional: usize) -> (*mut T, usize) {
    match (capacity == 0 && additional <= small::<T>()).then(|| block(small::<T>())).flatten() {
        Some(parts) => parts,
        // SAFETY: as for this function.
        None => unsafe { moved(first, len, capacity, additional) },
    }
}

/// # Safety
///
/// As for [`regrown`].
#[inline(never)]
unsafe fn moved<T>(first: *mut T, len: usize, capacity: usize, additional: usize) -> (*mut T, usize) {
    // A short list is moved in about the same time whatever its length.
    let factor = if capacity.saturating_mul(size_of::<T>()) <= LONG { 4 } else { 2 };
    let wanted = len.saturating_add(additional).max(capacity.saturating_mul(factor));
    // SAFETY: the elements go to a new block that has room for them, or stay in their `Vec`.
    unsafe {
        if size_of::<T>() > 0
            && wanted.saturating_mul(size_of::<T>()) <= MAX_BLOCK
            && let Some(larger) =
                block::<T>(if wanted > LONG { nearest::<T>(wanted) } else { rounded(wanted) })
        {
            if capacity > 0 {
                first.copy_to_nonoverlapping(larger.0, len);
                recycle(first, 0, capacity);
            }
            return larger;
        }
        let mut elements = Vec::from_raw_parts(first, len, capacity);
        let _ = elements.try_reserve(additional);
        let (first, _, capacity) = elements.into_raw_parts();
        (first, capacity)
    }
}

/// # Safety
///
/// The caller gives up the parts of a `Vec` with fewer than `len` elements.
#[inline(never)]
unsafe fn padded<T>(
    first: *mut T,
    old: usize,
    capacity: usize,
    len: usize,
    element: impl Fn() -> T,
) -> (*mut T, usize) {
    // SAFETY: every write lies inside the capacity, and after the elements.
    unsafe {
        if capacity == 0
            && len <= small::<T>()
            && let Some((first, capacity)) = block::<T>(small::<T>())
        {
            // A fixed number of writes takes no branch.
            (0..if needs_drop::<T>() { len } else { capacity }).for_each(|at| first.add(at).write(element()));
            return (first, capacity);
        }
        let (first, capacity) =
            if capacity < len { moved(first, old, capacity, len - old) } else { (first, capacity) };
        assert!(capacity >= len, "tangent: there is no memory for the derivatives of {len} elements");
        (old..len).for_each(|at| first.add(at).write(element()));
        (first, capacity)
    }
}

/// # Safety
///
/// The caller gives up the parts of a `Vec` that has a capacity.
#[inline(never)]
unsafe fn recycle<T>(first: *mut T, len: usize, capacity: usize) {
    // SAFETY: such a `Vec` owns its elements, and if they have a size, a block with the layout of its capacity.
    unsafe {
        core::ptr::slice_from_raw_parts_mut(first, len).drop_in_place();
        if size_of::<T>() > 0 {
            let layout = Layout::from_size_align_unchecked(capacity * size_of::<T>(), align_of::<T>());
            release(NonNull::new_unchecked(first.cast()), layout);
        }
    }
}

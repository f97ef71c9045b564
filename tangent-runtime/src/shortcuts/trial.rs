//! A trial runs both sides of an exact test without changing anything, and compares what they would leave.

use super::Number;
use alloc::{collections::BTreeMap, vec::Vec};

/// The steps of a counted loop that a trial may take.
const FUEL: u32 = 1 << 24;
/// Any other loop may never end, so it gets fewer.
const OPEN_STEP: u32 = 1 << 8;
const CALL_STEPS: usize = 8;
/// A recursion may never end either.
const MAX_DEPTH: u32 = 64;
/// Two floats are the same if they differ by at most this many rounding errors.
const ROUNDINGS: f64 = 32.0;

/// Which of the sides' places it is, and the indices in its path.
pub type Key = (u8, [usize; 3]);

pub enum Verdict<T> {
    /// It holds what the side taken leaves: in variables, and in the places where the other side leaves other bits.
    Same(T, Writes),
    Different,
    Unknown,
}

impl<T> Verdict<T> {
    /// The trial gives `None` as soon as it cannot safely go on.
    #[inline(always)]
    pub fn of(trial: impl FnOnce(&mut Trial) -> Option<T>) -> Self {
        let mut state = Trial { fuel: FUEL, depth: MAX_DEPTH, ..Trial::default() };
        match trial(&mut state).filter(|_| state.compare_writes().is_some()) {
            None => Verdict::Unknown,
            Some(_) if state.differs => Verdict::Different,
            Some(values) => Verdict::Same(values, state.writes),
        }
    }

    #[inline(always)]
    pub fn is_same(&self) -> bool {
        matches!(self, Verdict::Same(..))
    }

    #[inline(always)]
    pub fn is_unknown(&self) -> bool {
        matches!(self, Verdict::Unknown)
    }
}

/// What each side leaves in a place. That is `None` past the end of a `Vec`.
#[derive(Default)]
pub struct Writes(BTreeMap<Key, [Option<Number>; 2]>);

impl Writes {
    /// What the side taken leaves in one of the places.
    pub fn of(&self, place: u8) -> impl Iterator<Item = ([usize; 3], Number)> {
        let entries = self.0.range((place, [0; 3])..=(place, [usize::MAX; 3]));
        entries.filter_map(|(key, [taken, _])| Some((key.1, (*taken)?)))
    }
}

/// All that is compared of a value.
pub enum Contents {
    Number(Number),
    Floats { lengths: Vec<usize>, floats: Vec<f64>, epsilon: f64 },
}

#[derive(Default)]
pub struct Trial {
    fuel: u32,
    /// How many more calls may nest.
    depth: u32,
    /// 0 for the side taken, and then 1.
    side: usize,
    /// The largest size of the terms that an output was computed from, which may have cancelled.
    scale: f64,
    /// The same for the first arguments of the helper that is being called.
    passed: [f64; 4],
    differs: bool,
    writes: Writes,
    /// For each place, how many elements the current side has pushed.
    pushes: Vec<usize>,
}

impl Trial {
    #[inline]
    pub fn turn_to_other_side(&mut self) {
        self.side = 1;
        self.pushes.clear();
    }

    #[inline]
    pub fn counted_steps(&mut self, count: usize) -> Option<()> {
        self.fuel = self.fuel.checked_sub(count.try_into().ok()?)?;
        Some(())
    }

    #[inline]
    pub fn open_step(&mut self) -> Option<()> {
        self.fuel = self.fuel.checked_sub(OPEN_STEP)?;
        Some(())
    }

    #[inline]
    pub fn call<T>(&mut self, helper: impl FnOnce(&mut Trial) -> Option<T>) -> Option<T> {
        self.counted_steps(CALL_STEPS)?;
        self.depth = self.depth.checked_sub(1)?;
        let value = helper(self);
        self.depth += 1;
        value
    }

    /// Calls a trait's member, which takes the trial and hands it back.
    #[inline]
    pub fn lend<T>(&mut self, member: impl FnOnce(Trial) -> Option<(T, Trial)>) -> Option<T> {
        let value;
        (value, *self) = member(core::mem::take(self))?;
        Some(value)
    }

    /// Runs the body of such a member.
    #[inline]
    pub fn lent<T>(mut self, body: impl FnOnce(&mut Trial) -> Option<T>) -> Option<(T, Trial)> {
        self.call(body).map(|value| (value, self))
    }

    #[inline]
    pub fn note_scale(&mut self, scale: f64) {
        if scale.is_finite() && scale > self.scale {
            self.scale = scale;
        }
    }

    #[inline]
    pub fn pass_scales(&mut self, scales: &[f64]) {
        self.passed = core::array::from_fn(|at| scales.get(at).copied().unwrap_or(0.0));
    }

    #[inline]
    pub fn passed_scale(&mut self, at: usize) -> f64 {
        self.passed.get_mut(at).map_or(0.0, core::mem::take)
    }

    /// Starts to note the terms of one call apart. It gives what [`Trial::end_scale`] takes.
    #[inline]
    pub fn start_scale(&mut self) -> f64 {
        core::mem::take(&mut self.scale)
    }

    /// The largest that the call has noted.
    #[inline]
    pub fn end_scale(&mut self, before: f64) -> f64 {
        let noted = self.scale;
        self.note_scale(before);
        noted
    }

    /// What the current side has left in a place, if either side has changed it.
    #[inline]
    pub fn read(&self, key: Key) -> Option<Number> {
        self.writes.0.get(&key)?[self.side]
    }

    /// A write that changes nothing is not kept, so that skipping a zero needs no memory.
    #[inline]
    pub fn write(&mut self, key: Key, original: Number, new: Number) {
        if !new.is_identical(original) || self.writes.0.contains_key(&key) {
            self.writes.0.entry(key).or_insert([Some(original); 2])[self.side] = Some(new);
        }
    }

    #[inline]
    pub fn pushed(&self, place: u8) -> usize {
        self.pushes.get(usize::from(place)).copied().unwrap_or(0)
    }

    pub fn push(&mut self, place: u8, original_len: usize, new: Number) {
        let key = (place, [original_len + self.pushed(place), 0, 0]);
        self.writes.0.entry(key).or_insert([None; 2])[self.side] = Some(new);
        self.pushes.resize(self.pushes.len().max(usize::from(place) + 1), 0);
        self.pushes[usize::from(place)] += 1;
    }

    /// Leaves out a place that nothing reads afterwards.
    pub fn forget(&mut self, place: u8) {
        self.writes.0.retain(|key, _| key.0 != place);
    }

    #[inline]
    pub fn compare(&mut self, taken: Contents, other: Contents) -> Option<()> {
        match (taken, other) {
            (Contents::Number(taken), Contents::Number(other)) => self.compare_numbers(taken, other),
            (
                Contents::Floats { lengths, floats, epsilon },
                Contents::Floats { lengths: others, floats: other_floats, .. },
            ) if lengths == others && floats.len() == other_floats.len() => {
                floats.into_iter().zip(other_floats).try_for_each(|(a, b)| self.compare_floats(a, b, epsilon))
            }
            _ => None,
        }
    }

    #[inline]
    fn compare_writes(&mut self) -> Option<()> {
        if self.writes.0.is_empty() {
            return Some(());
        }
        let writes = core::mem::take(&mut self.writes.0);
        writes.values().try_for_each(|&[taken, other]| self.compare_numbers(taken?, other?))?;
        self.writes.0 = writes;
        Some(())
    }

    #[inline]
    fn compare_numbers(&mut self, taken: Number, other: Number) -> Option<()> {
        if let (Number::Float { value: taken, epsilon }, Number::Float { value: other, .. }) = (taken, other)
        {
            return self.compare_floats(taken, other, epsilon);
        }
        self.differs |= !taken.is_identical(other);
        Some(())
    }

    #[inline]
    fn compare_floats(&mut self, taken: f64, other: f64, epsilon: f64) -> Option<()> {
        if taken != other {
            let is_close = (taken - other).abs() <= ROUNDINGS * epsilon * other.abs().max(self.scale);
            self.differs |= !is_close;
        }
        (taken == other || other.is_finite()).then_some(())
    }
}

/// The size of a float, for [`Trial::note_scale`].
#[inline]
pub fn size<T: num_traits::Float>(value: T) -> f64 {
    value.abs().to_f64().unwrap_or(0.0)
}

/// Gives two values one type.
#[inline(always)]
pub fn alike<T>(_: &T, _: &T) {}

#[inline(always)]
pub fn none_like<T>(_: &T) -> Option<T> {
    None
}

/// Gives a value the type of a sequence's elements.
#[inline(always)]
pub fn element_of<T>(_: &[T], element: T) -> T {
    element
}

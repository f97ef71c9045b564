//! A finished recording, and the scope that makes one.

use super::node::Node;
use super::recorder::{self, Recorder, Scope};
use super::var::Var;
use alloc::vec::Vec;
use core::{fmt, mem};

/// The operations of one run of a function, from its inputs to its outputs.
///
/// A tape borrows nothing, and sweeps only read it, so it can be stored and shared between threads.
///
/// ```
/// # use tangent_runtime as tangent;
/// let mut tape = tangent::tape::Tape::new();
/// tape.record(|inputs| {
///     let (a, b) = (inputs.watch(3.0), inputs.watch(4.0));
///     [a * b, a - b]
/// });
/// assert_eq!(tape.values(), [12.0, -1.0]);
/// assert_eq!(tape.vjp(&[1.0, 0.0]), [4.0, 3.0]);
///
/// tape.replay(&[5.0, 6.0])?;
/// assert_eq!(tape.vjp(&[1.0, 0.0]), [6.0, 5.0]);
/// # Ok::<(), tangent::tape::ReplayError>(())
/// ```
#[derive(Clone, Default)]
pub struct Tape {
    pub(super) nodes: Vec<Node>,
    /// Places in `nodes`, ascending.
    pub(super) inputs: Vec<u32>,
    /// Places in `nodes`.
    pub(super) outputs: Vec<u32>,
    /// Those of the outputs.
    values: Vec<f64>,
}

/// Adds inputs to a running recording. Their order is that of a gradient's entries.
///
/// ```
/// # use tangent_runtime as tangent;
/// # let mut tape = tangent::tape::Tape::new();
/// tape.record(|inputs| [inputs.watch(3.0) * inputs.watch(4.0)]);
/// assert_eq!(tape.vjp(&[1.0]), [4.0, 3.0]);
/// ```
#[derive(Debug)]
pub struct Inputs {
    first_id: u64,
    places: Vec<u32>,
}

impl Tape {
    /// A tape with no inputs and no outputs.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert!(tangent::tape::Tape::new().values().is_empty());
    /// ```
    pub const fn new() -> Tape {
        Tape { nodes: Vec::new(), inputs: Vec::new(), outputs: Vec::new(), values: Vec::new() }
    }

    /// Runs `f`, which watches its inputs and returns its outputs, in place of what the tape held before.
    ///
    /// The tape's memory is used again. If `f` panics, the tape is left empty.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| inputs.watch_all(&[1.0, 2.0]).into_iter().map(|x| x * x));
    /// assert_eq!(tape.values(), [1.0, 4.0]);
    /// ```
    pub fn record<O: IntoIterator<Item = Var>>(&mut self, f: impl FnOnce(&mut Inputs) -> O) {
        let Tape { nodes, inputs: mut places, mut outputs, values } = mem::take(self);
        places.clear();
        outputs.clear();
        let scope = Scope::open(nodes);
        let mut inputs = Inputs { first_id: recorder::with(|recorder| recorder.first_id()), places };
        // Inside the scope, since a lazy iterator is still computing.
        outputs
            .extend(f(&mut inputs).into_iter().map(|output| recorder::with(|active| output.place(active))));
        *self = Tape { nodes: scope.close(), inputs: inputs.places, outputs, values };
        self.read_outputs();
    }

    /// The values of the outputs.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch(3.0) * inputs.watch(4.0)]);
    /// assert_eq!(tape.values(), [12.0]);
    /// ```
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub(super) fn read_outputs(&mut self) {
        self.values.clear();
        self.values.extend(self.outputs.iter().map(|&place| self.nodes[place as usize].value));
    }

    /// The values of the inputs.
    pub(super) fn point(&self) -> Vec<f64> {
        self.inputs.iter().map(|&place| self.nodes[place as usize].value).collect()
    }

    /// The values of a node's operands.
    #[inline(always)]
    pub(super) fn arguments(&self, node: &Node) -> [f64; 3] {
        node.arguments(|place| self.nodes[place].value)
    }

    #[track_caller]
    pub(super) fn expect_one_per_input(&self, name: &str, found: usize) {
        let expected = self.inputs.len();
        assert!(found == expected, "`{name}` has length {found}, but the number of inputs is {expected}");
    }

    #[track_caller]
    pub(super) fn expect_seed(&self, seed: &[f64]) {
        let (found, expected) = (seed.len(), self.outputs.len());
        assert!(found == expected, "`seed` has length {found}, but the number of outputs is {expected}");
    }
}

impl fmt::Debug for Tape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (inputs, outputs, nodes) = (self.inputs.len(), self.outputs.len(), self.nodes.len());
        write!(f, "Tape {{ inputs: {inputs}, outputs: {outputs}, nodes: {nodes} }}")
    }
}

impl Inputs {
    /// A new input.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch(3.0) * 2.0]);
    /// assert_eq!(tape.vjp(&[1.0]), [2.0]);
    /// ```
    pub fn watch(&mut self, value: f64) -> Var {
        recorder::with(|recorder| self.add(recorder, value))
    }

    /// A new input for each value.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch_all(&[2.0, 5.0]).into_iter().product()]);
    /// assert_eq!(tape.vjp(&[1.0]), [5.0, 2.0]);
    /// ```
    pub fn watch_all(&mut self, values: &[f64]) -> Vec<Var> {
        recorder::with(|recorder| values.iter().map(|&value| self.add(recorder, value)).collect())
    }

    #[inline(always)]
    fn add(&mut self, recorder: &mut Recorder, value: f64) -> Var {
        assert!(recorder.first_id() == self.first_id, "these `Inputs` belong to another recording");
        let input = Var::leaf(recorder, value);
        self.places.push(input.place(recorder));
        input
    }
}

//! Samples of `rand_distr`'s location and scale families, by their parameters. A sample moves as it would if the generator
//! gave the same bits.
//!
//! Most distributions do not show their parameters. So the formulas use only their changes, and the draw of the standard
//! member from those bits.

use crate::Scalar;
use crate::interface::forms::Listed;
use crate::interface::maps::Moves;
use crate::interface::{Dual, Formula, Number, Operand, Outputs, Real, Results, Traced, rules, varying};
use num_traits::FloatConst;
use rand::distr::uniform::{Error as UniformError, SampleUniform};
use rand::{Rng, RngCore};
use rand_distr::*;
use smallvec::SmallVec;

/// Keeps the words that a generator gives. The samplers of floats ask for nothing else.
struct Recording<'a, R: ?Sized> {
    source: &'a mut R,
    words: SmallVec<[u64; 4]>,
    /// The next word to give again.
    replayed: Option<usize>,
}

impl<R: RngCore + ?Sized> Recording<'_, R> {
    fn word(&mut self, draw: fn(&mut R) -> u64) -> u64 {
        let at = self.replayed.unwrap_or(self.words.len());
        self.words.extend(self.replayed.is_none().then(|| draw(self.source)));
        self.replayed = self.replayed.map(|at| at + 1);
        *self.words.get(at).expect("tangent: the members of a family draw alike")
    }
}

impl<R: RngCore + ?Sized> RngCore for Recording<'_, R> {
    fn next_u32(&mut self) -> u32 {
        self.word(|source| source.next_u32().into()) as u32
    }

    fn next_u64(&mut self) -> u64 {
        self.word(R::next_u64)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.source.fill_bytes(bytes);
    }
}

/// How a sample follows from the standard member's.
#[derive(Clone, Copy)]
enum Shape {
    Shifted,
    Exponential,
    OverRate,
    Between,
}

/// A sample, and that of the standard member.
struct Draw(Shape, f64, f64);

impl Formula for Draw {
    const NAME: &'static str = "sample";

    #[inline]
    fn evaluate<S: Real>(&self, [p, ..]: [&[Dual<S>]; 6], out: &mut Results<'_, Dual<S>>) {
        let Draw(shape, y, z) = self;
        let change = |at: usize| p[at] - p[at].primal();
        match shape {
            Shape::Shifted => change(0) + change(1) * *z,
            Shape::Exponential => *y * (change(0) + change(1) * z.ln()).exp(),
            Shape::OverRate => *y / (1.0 + change(0) * (y / z)),
            Shape::Between => change(0) * (1.0 - z) + change(1) * *z,
        }
        .write(out);
    }
}

trait Family<T>: Distribution<T> + Operand<T> {
    const SHAPE: Shape;

    fn standard(rng: &mut dyn RngCore) -> T;
}

fn draw<T: Scalar, D: Family<T>>(
    distribution: &D,
    source: &mut (impl RngCore + ?Sized),
) -> (T, Traced<Draw>) {
    let mut rng = Recording { source, words: SmallVec::new(), replayed: None };
    let sample = distribution.sample(&mut rng);
    rng.replayed = Some(0);
    (sample, Traced(Draw(D::SHAPE, sample.primal(), D::standard(&mut rng).primal())))
}

macro_rules! families {
    ($($Type:ident $N:literal $Shape:ident [$($bounds:tt)*] ($($parameter:ident = $standard:literal)*) $Error:ty;)*) => {$(
        impl<T: Scalar> Operand<T> for $Type<T> where $($bounds)* {
            type Form = Listed<$N>;

            #[inline(always)]
            fn form(&self) -> Self::Form {
                Listed
            }

            #[inline]
            fn scalars(&self) -> [T; $N] {
                [T::zero(); $N]
            }
        }

        varying!(impl[T: Scalar] $Type<T>, T where [$($bounds)*]);

        impl<T: Scalar> Family<T> for $Type<T> where $($bounds)* {
            const SHAPE: Shape = Shape::$Shape;

            fn standard(rng: &mut dyn RngCore) -> T {
                $Type::new($(T::literal($standard)),*).map_or(T::nan(), |standard| standard.sample(rng))
            }
        }

        #[rules(inline)]
        impl<T: Scalar> $Type<T> where $($bounds)* {
            fn new($($parameter: T),*) -> Result<$Type<T>, $Error> { Moves(|at, _| Some(at)) }
        }
    )*};
}

families! {
    Cauchy 2 Shifted [T: FloatConst, StandardUniform: Distribution<T>] (median = 0.0 scale = 1.0) CauchyError;
    Exp 1 OverRate [Exp1: Distribution<T>] (rate = 1.0) ExpError;
    Gumbel 2 Shifted [OpenClosed01: Distribution<T>] (location = 0.0 scale = 1.0) GumbelError;
    LogNormal 2 Exponential [StandardNormal: Distribution<T>] (mu = 0.0 sigma = 1.0) NormalError;
    Normal 2 Shifted [StandardNormal: Distribution<T>] (mean = 0.0 deviation = 1.0) NormalError;
    Uniform 2 Between [T: SampleUniform] (low = 0.0 high = 1.0) UniformError;
}

#[rules]
impl<T: Scalar, D: Family<T>> D {
    #[value(sample)]
    fn sample<R: Rng + ?Sized>(&self, #[constant] rng: &mut R) -> T {
        let (sample, map) = draw(self, rng);
        map
    }
}

//! A right-hand side, with its derivatives.

use core::fmt;
use std::rc::Rc;

/// The [`System`] of a `#[grad]` function `fn(time: f64, state: &[f64], parameters: &[f64], rate: &mut [f64])`.
///
/// `rate` starts at zero. `system!(f, data)` takes a constant value, and passes `&data` to `f` as a last argument.
///
/// ```
/// use tangent::{grad, ode};
///
/// #[grad]
/// fn inflow(time: f64, _: &[f64], p: &[f64], rate: &mut [f64], #[constant] rain: &[f64]) {
///     rate[0] = p[0] * (rain[0] + rain[1] * time);
/// }
///
/// let system = ode::system!(inflow, vec![1.0, 2.0]);
/// let levels = ode::solve(&system, &[0.0], &[3.0], &[0.0, 1.0], ode::Options::default())?;
/// assert!((levels[1][0] - 6.0).abs() < 1e-12);
/// # Ok::<(), ode::Failure>(())
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __ode_system {
    ($($function:ident)::+ $(,)?) => {
        $crate::__ode_system!(@with ($($function)::+), (), _data,)
    };
    ($($function:ident)::+, $data:expr $(,)?) => {
        $crate::__ode_system!(@with ($($function)::+), $data, data, data)
    };
    (@with ($($function:tt)+), $value:expr, $data:ident, $($passed:ident)?) => {{
        use ::core::option::Option::{None, Some};
        use $crate::__private as rt;
        $crate::ode::System::new(
            $value,
            |$data, time, state, parameters, rate| $($function)+(time, state, parameters, rate $(, $passed)?),
            |$data, time, [state, parameters], [d_state, d_parameters], [rate, d_rate]| {
                $($function)+::tangent(
                    time, state, parameters, rate, $($passed,)?
                    rt::absent(), rt::shared(d_state), rt::shared(d_parameters), rt::whole(d_rate),
                    $({ let _ = $passed; rt::absent() },)?
                    &mut rt::nothing(),
                )
            },
            |$data, time, [state, parameters], [rate, d_rate], [d_state, d_parameters]| {
                let kept = [false, true, true, false $(, { let _ = $passed; true })?];
                let ((), pullback) = $($function)+::sweep(kept, time, state, parameters, rate $(, $passed)?);
                pullback(
                    None, Some(state), Some(parameters), None, $(Some($passed),)?
                    rt::absent(), rt::whole(d_state), rt::whole(d_parameters), rt::whole(d_rate),
                    $({ let _ = $passed; rt::absent() },)?
                    rt::nothing(),
                )
            },
        )
    }};
}

type Read<'a> = [&'a [f64]; 2];
type Written<'a> = [&'a mut [f64]; 2];

/// `point` is the state and the parameters, and `rates` is the rate and its derivative.
pub trait Rates {
    fn rate(&self, time: f64, point: Read, rate: &mut [f64]);
    fn push(&self, time: f64, point: Read, direction: Read, rates: Written);
    /// Adds to `gradient`, and overwrites the seed in `rates`.
    fn pull(&self, time: f64, point: Read, rates: Written, gradient: Written);
}

struct Closures<D, F, T, A>(D, F, T, A);

impl<D, F, T, A> Rates for Closures<D, F, T, A>
where
    F: Fn(&D, f64, &[f64], &[f64], &mut [f64]),
    T: Fn(&D, f64, Read, Read, Written),
    A: Fn(&D, f64, Read, Written, Written),
{
    fn rate(&self, time: f64, [state, parameters]: Read, rate: &mut [f64]) {
        rate.fill(0.0);
        self.1(&self.0, time, state, parameters, rate);
    }

    fn push(&self, time: f64, point: Read, direction: Read, mut rates: Written) {
        rates.iter_mut().for_each(|it| it.fill(0.0));
        self.2(&self.0, time, point, direction, rates);
    }

    fn pull(&self, time: f64, point: Read, rates: Written, gradient: Written) {
        rates[0].fill(0.0);
        self.3(&self.0, time, point, rates, gradient);
    }
}

/// The right-hand side of an equation. [`system!`](super::system!) makes one.
#[derive(Clone)]
pub struct System(pub(super) Rc<dyn Rates>);

impl System {
    #[doc(hidden)]
    pub fn new<D: 'static>(
        data: D,
        rate: impl Fn(&D, f64, &[f64], &[f64], &mut [f64]) + 'static,
        push: impl Fn(&D, f64, Read, Read, Written) + 'static,
        pull: impl Fn(&D, f64, Read, Written, Written) + 'static,
    ) -> System {
        System(Rc::new(Closures(data, rate, push, pull)))
    }
}

impl fmt::Debug for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("System").finish_non_exhaustive()
    }
}

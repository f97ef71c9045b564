//! A `#[grad]` function as a problem for `argmin`'s solvers.

use argmin::core::{CostFunction, Error, Gradient, Hessian};
use core::marker::PhantomData;
use tangent_runtime::__private::Vec;
use tangent_runtime::Differentiable;

/// A problem for `argmin` that minimises a call of a `#[grad]` function over one of its arguments.
///
/// The closure's parameter must be the function's only `wrt` parameter. The problem has a cost and a gradient.
///
/// ```
/// use argmin::core::{CostFunction, Gradient};
///
/// #[tangent::grad(wrt(w))]
/// fn distance(w: &[f64], target: f64) -> f64 {
///     (w[0] - target).powi(2) + (w[1] - w[0]).powi(2)
/// }
///
/// let problem = tangent::argmin_problem!(|w: &Vec<f64>| distance(w, 3.0));
/// assert_eq!(problem.cost(&vec![1.0, 1.0])?, 4.0);
/// assert_eq!(problem.gradient(&vec![1.0, 1.0])?, [-4.0, 0.0]);
/// # Ok::<(), argmin::core::Error>(())
/// ```
///
/// For a function with `order = 2`, `argmin_problem!(|w: &Vec<f64>| f(w), hessian)` also has the Hessian, as a
/// `Vec<Vec<f64>>`.
#[macro_export]
macro_rules! argmin_problem {
    (|$x:ident: &$Param:ty| $($function:ident)::+($($argument:expr),* $(,)?) $(,)?) => {
        $crate::__Problem::new(
            |$x: &$Param| $($function)::+($($argument),*),
            |$x: &$Param| $($function)::+::grad($($argument),*),
            (),
        )
    };
    (|$x:ident: &$Param:ty| $($function:ident)::+($($argument:expr),* $(,)?), hessian $(,)?) => {
        $crate::__Problem::new(
            |$x: &$Param| $($function)::+($($argument),*),
            |$x: &$Param| $($function)::+::grad($($argument),*),
            (|$x: &$Param, direction: &$Param| $($function)::+::hvp($($argument,)* direction),),
        )
    };
}

/// The Hessian is `()`, or in a tuple the closure that multiplies by it.
pub struct Problem<Param, C, G, H> {
    cost: C,
    gradient: G,
    hessian: H,
    param: PhantomData<fn(&Param)>,
}

impl<Param, C: Fn(&Param) -> F, G: Fn(&Param) -> Param, H, F> Problem<Param, C, G, H> {
    pub fn new(cost: C, gradient: G, hessian: H) -> Self {
        Problem { cost, gradient, hessian, param: PhantomData }
    }
}

impl<Param, C: Fn(&Param) -> F, G, H, F> CostFunction for Problem<Param, C, G, H> {
    type Param = Param;
    type Output = F;

    fn cost(&self, param: &Param) -> Result<F, Error> {
        Ok((self.cost)(param))
    }
}

impl<Param, C, G: Fn(&Param) -> Param, H> Gradient for Problem<Param, C, G, H> {
    type Param = Param;
    type Gradient = Param;

    fn gradient(&self, param: &Param) -> Result<Param, Error> {
        Ok((self.gradient)(param))
    }
}

impl<Param: Differentiable, C, G, H: Fn(&Param, &Param) -> Param> Hessian for Problem<Param, C, G, (H,)> {
    type Param = Param;
    type Hessian = Vec<Vec<f64>>;

    fn hessian(&self, param: &Param) -> Result<Vec<Vec<f64>>, Error> {
        let (len, mut direction) = (param.scalar_count(), param.zero_gradient());
        let row = |i| {
            direction.copy_scalars_from(&(0..len).map(|j| f64::from(i == j)).collect::<Vec<f64>>());
            (self.hessian.0)(param, &direction).to_scalars()
        };
        Ok((0..len).map(row).collect())
    }
}

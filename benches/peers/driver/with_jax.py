"""JAX under `jit`, called from Python."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np

from .array_objectives import Array, ArrayObjectives
from .contender import PythonContender
from .native import Case

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_cpu_enable_async_dispatch", False)

Pair = tuple[Array, Array]


def scan_recomputing(step: Callable[[Array, None], Pair], start: Array, steps: int) -> Array:
    """Where a step is cheap, running it again is faster than storing what it computed."""
    return jax.lax.scan(jax.checkpoint(step, prevent_cse=False), start, length=steps)


class JaxObjectives(ArrayObjectives):
    def lennard_jones(self, x: Array, epsilon: float, sigma: float) -> Array:
        """A masked matrix, built one coordinate at a time, is faster than a list of pairs."""
        r2 = sum((axis[:, None] - axis) ** 2 for axis in x.reshape(-1, 3).T)
        is_self = jnp.eye(len(x) // 3, dtype=bool)
        s6 = jnp.where(is_self, 0.0, sigma**2 / jnp.where(is_self, 1.0, r2)) ** 3
        return 2.0 * epsilon * (s6 * s6 - s6).sum()

    def llsq(self, x: Array, t: Array, y: Array) -> Array:
        return 0.5 * ((jnp.polyval(x[::-1], t) - y) ** 2).sum()

    def lse(self, x: Array) -> Array:
        return jax.nn.logsumexp(x)

    def heat(self, x: Array, steps: int, target: Array) -> Array:
        start, rates = x[: len(target)], x[len(target) + 1 : -1]

        def step(u: Array, _: None) -> tuple[Array, None]:
            inner = u[1:-1]
            return u + jnp.pad(rates * (1.0 + inner * inner) * (u[:-2] - 2.0 * inner + u[2:]), 1), None

        last, _ = scan_recomputing(step, start, steps)
        return 0.5 * ((last - target) ** 2).sum()

    def lstm(self, x: Array, layers: int, width: int, sequence: Array) -> Array:
        parameters, ends = x[: -3 * width].reshape(layers, 8, width), x[-3 * width :].reshape(3, width)
        sequence = sequence.reshape(-1, width)

        def step(states: list[Pair], signal: Array) -> tuple[list[Pair], Array]:
            after = []
            for p, (hidden, cell) in zip(parameters, states, strict=True):
                forget = jax.nn.sigmoid(signal * p[0] + p[4])
                admit = jax.nn.sigmoid(hidden * p[1] + p[5])
                emit = jax.nn.sigmoid(signal * p[2] + p[6])
                cell = cell * forget + admit * jnp.tanh(hidden * p[3] + p[7])
                signal = emit * jnp.tanh(cell)
                after.append((signal, cell))
            return after, signal

        _, signals = jax.lax.scan(step, [(jnp.zeros(width),) * 2] * layers, sequence[:-1] * ends[0], unroll=2)
        return -(sequence[1:] * jax.nn.log_softmax(signals * ends[1] + ends[2])).mean()

    def pendulum(self, x: Array, dt: float, observed: Array) -> Array:
        stiffness, damping, torque = x[2:]

        def acceleration(angle: Array, rate: Array) -> Array:
            return torque - damping * rate - stiffness * jnp.sin(angle)

        def step(state: Pair, _: None) -> tuple[Pair, Array]:
            angle, rate = state
            a1 = acceleration(angle, rate)
            v2 = rate + 0.5 * dt * a1
            a2 = acceleration(angle + 0.5 * dt * rate, v2)
            v3 = rate + 0.5 * dt * a2
            a3 = acceleration(angle + 0.5 * dt * v2, v3)
            v4 = rate + dt * a3
            a4 = acceleration(angle + dt * v3, v4)
            angle += dt / 6.0 * (rate + 2.0 * (v2 + v3) + v4)
            return (angle, rate + dt / 6.0 * (a1 + 2.0 * (a2 + a3) + a4)), angle

        _, angles = scan_recomputing(step, (x[0], x[1]), len(observed))
        return dt * ((angles - observed) ** 2).sum()


def contender(case: Case) -> PythonContender:
    objective = getattr(JaxObjectives(jnp, jax.nn.logsumexp), case.workload)
    # Arrays stay arguments, or XLA would do the work that depends only on the data while it compiles.
    arrays = [jnp.array(argument) for argument in case.arguments if isinstance(argument, np.ndarray)]

    def of_arrays(*traced: Array) -> Array:
        rest = iter(traced)
        return objective(*(next(rest) if isinstance(a, np.ndarray) else a for a in case.arguments))

    compiled = jax.jit(jax.value_and_grad(of_arrays))

    def value_and_grad() -> Pair:
        value, gradient = compiled(*arrays)
        return value, gradient.block_until_ready()

    return PythonContender(value_and_grad)

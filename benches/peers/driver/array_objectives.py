"""The objectives as array code. Each takes `x`, and then the fields of the Rust `Data` in order."""

import functools
import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any


class ArrayObjectives:
    """Those that read the same in JAX and PyTorch. `xp` is `jax.numpy` or `torch`."""

    def __init__(self, xp: Array, logsumexp: Callable[[Array, int], Array]) -> None:
        self.xp, self.logsumexp = xp, logsumexp

    def rodrigues(self, w: Array) -> Array:
        """`w` has a row for each coordinate, and a column for each camera."""
        xp = self.xp
        angle2 = (w * w).sum(0)
        turns = angle2 > 1e-12
        # Keeps the derivative of the branch not taken finite.
        safe = xp.where(turns, angle2, 1.0)
        angle = xp.sqrt(safe)
        c = xp.where(turns, xp.cos(angle), 1.0 - 0.5 * angle2)
        x, y, z = xp.where(turns, xp.sin(angle) / angle, 1.0) * w
        outer = xp.where(turns, (1.0 - c) / safe, 0.5) * w[:, None] * w
        return outer + xp.stack([c, -z, y, z, c, -x, -y, x, c]).reshape(3, 3, -1)

    def bundle(self, x: Array, count: int, camera_of: Array, point_of: Array, pixels: Array) -> Array:
        """An array for each coordinate is faster than an array of small matrices."""
        cameras, points = x[: 11 * count].reshape(-1, 11).T, x[11 * count :].reshape(-1, 3).T
        r = [entry[camera_of] for entry in self.rodrigues(cameras[:3]).reshape(9, -1)]
        *centre, focal, u0, v0, k1, k2 = (entry[camera_of] for entry in cameras[3:])
        dx, dy, dz = (point[point_of] - origin for point, origin in zip(points, centre, strict=True))
        across, up, depth = (r[i] * dx + r[i + 1] * dy + r[i + 2] * dz for i in (0, 3, 6))
        u, v = across / depth, up / depth
        r2 = u * u + v * v
        zoom = focal * (1.0 + r2 * (k1 + r2 * k2))
        return ((zoom * u + u0 - pixels[::2]) ** 2 + (zoom * v + v0 - pixels[1::2]) ** 2).sum()

    def det(self, x: Array, n: int) -> Array:
        return self.xp.linalg.slogdet(x.reshape(-1, n, n))[1].sum()

    def gmm(self, x: Array, d: int, k: int, points: Array, gamma: float, m: float) -> Array:
        xp, points = self.xp, points.reshape(-1, d)
        alphas, means, factors = x[:k], x[k : k + k * d].reshape(k, d), x[k + k * d :].reshape(k, -1)
        entries = xp.concatenate([xp.exp(factors[:, :d]), factors[:, d:], xp.zeros_like(x[:k, None])], 1)
        triangles = entries[:, triangle_layout(d)]
        log_dets = factors[:, :d].sum(1)
        whitened = (triangles.reshape(-1, d) @ points.T).reshape(k, d, -1) - triangles @ means[:, :, None]
        scores = (alphas + log_dets)[:, None] - 0.5 * (whitened * whitened).sum(1)
        prior = 0.5 * gamma**2 * (entries * entries).sum() - m * log_dets.sum()
        normaliser = self.logsumexp(alphas, 0) + 0.5 * d * math.log(math.tau)
        return len(points) * normaliser - self.logsumexp(scores, 0).sum() + prior

    def logistic(self, x: Array, d: int, rows: Array, labels: Array, ridge: float) -> Array:
        margins = labels * (rows.reshape(-1, d) @ x[:d] + x[d])
        return self.xp.log1p(self.xp.exp(-margins)).mean() + 0.5 * ridge * (x[:d] @ x[:d])

    def mlp(self, x: Array, n: int, h: int, samples: Array, targets: Array) -> Array:
        w1, b1, w2, b2 = x[: h * n].reshape(h, n), x[h * n : h * n + h], x[h * n + h : -1], x[-1]
        return ((self.xp.tanh(samples.reshape(-1, n) @ w1.T + b1) @ w2 + b2 - targets) ** 2).mean()

    def rosenbrock(self, x: Array) -> Array:
        left, right = x[:-1], x[1:]
        return (100.0 * (right - left**2) ** 2 + (1.0 - left) ** 2).sum()


@functools.cache
def triangle_layout(d: int) -> Array:
    """Where each entry of a triangular matrix is in a row of its diagonal, its lower part and a zero."""
    layout = np.full((d, d), d * (d + 1) // 2)
    layout[np.diag_indices(d)] = range(d)
    layout[np.tril_indices(d, -1)] = range(d, d * (d + 1) // 2)
    return layout

"""PyTorch in eager mode."""

import numpy as np
import torch

from .array_objectives import Array, ArrayObjectives
from .contender import PythonContender
from .native import Case

torch.set_num_threads(1)


class TorchObjectives(ArrayObjectives):
    def lennard_jones(self, x: Array, epsilon: float, sigma: float) -> Array:
        s6 = ((sigma / torch.pdist(x.reshape(-1, 3))) ** 2) ** 3
        return 4.0 * epsilon * (s6 @ s6 - s6.sum())

    def llsq(self, x: Array, t: Array, y: Array) -> Array:
        return 0.5 * ((torch.vander(t, len(x), increasing=True) @ x - y) ** 2).sum()

    def lse(self, x: Array) -> Array:
        """`torch.logsumexp` is slower."""
        top = x.detach().max()
        return top + (x - top).exp().sum().log()


def contender(case: Case) -> PythonContender:
    objective = getattr(TorchObjectives(torch, torch.logsumexp), case.workload)
    x, *data = (torch.tensor(a) if isinstance(a, np.ndarray) else a for a in case.arguments)
    leaf: Array = x
    leaf.requires_grad_()

    def value_and_grad() -> tuple[Array, Array]:
        value = objective(leaf, *data)
        return value.detach(), torch.autograd.grad(value, leaf)[0]

    return PythonContender(value_and_grad)

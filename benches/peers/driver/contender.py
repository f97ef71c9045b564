"""What the measurements ask of a contender."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


class Contender(Protocol):
    def call(self) -> tuple[float | None, Vector]:
        """The value, unless it is a tape, and the gradient, which the next call may overwrite."""

    def time(self, calls: int) -> float:
        """The seconds that the fastest of so many calls takes."""


@dataclass
class PythonContender:
    value_and_grad: Callable[[], tuple[Any, Any]]

    def call(self) -> tuple[float | None, Vector]:
        value, gradient = self.value_and_grad()
        return float(value), np.asarray(gradient)

    def time(self, calls: int) -> float:
        best = float("inf")
        for _ in range(calls):
            start = time.perf_counter()
            self.value_and_grad()
            best = min(best, time.perf_counter() - start)
        return best

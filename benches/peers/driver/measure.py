"""Measures time or memory, in a process whose environment `__main__` has prepared."""

import ctypes
import gc
import json
import multiprocessing
import random
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from . import enzyme, native, with_jax, with_torch
from .contender import Contender
from .native import Case, NativeContender
from .roster import CORE, GRAD, HAND, HAND_AVX2, JAX, PLAIN, SCALES, SECOND_BUILD, TORCH, contenders

# Relative to the value, or to the gradient's largest entry. The contenders add in different orders.
TOLERANCE = 1e-9
MIN_ROUNDS = 5
TURN_SECONDS = 2e-3
# The first call of a turn brings the contender's memory back into the cache.
MIN_CALLS = 2


class Entries:
    """Makes the contenders."""

    def __init__(self, cases: list[Case]) -> None:
        ported = [case for case in cases if case.workload in CORE and case.scale == SCALES[0]]
        self.second_library = native.load(native.SECOND_TARGET)
        self.enzyme = {
            name: enzyme.compile_gradients(ported, cpu) for name, cpu in enzyme.CPUS.items() if ported
        }

    def make(self, case: Case, name: str) -> Contender:
        if name in SECOND_BUILD:
            return NativeContender(Case(self.second_library, case.workload, case.scale), SECOND_BUILD[name])
        if name == JAX:
            return with_jax.contender(case)
        if name == TORCH:
            return with_torch.contender(case)
        return NativeContender(case, self.enzyme[name][case.workload] if name in self.enzyme else name)


def check(case: Case, field: dict[str, Contender]) -> None:
    plain, _ = field[PLAIN].call()
    assert plain is not None
    expected = field[HAND].call()[1].copy()
    for name, contender in field.items():
        value, gradient = contender.call()
        where = f"{name} on {case.workload} at scale {case.scale}"
        allowed = 0.0 if name == GRAD else TOLERANCE * abs(plain)
        if value is not None and not abs(value - plain) <= allowed:
            sys.exit(f"{where}: the value is {value}, expected {plain}")
        error = np.abs(gradient - expected).max() / np.abs(expected).max()
        if name != PLAIN and not error <= TOLERANCE:
            sys.exit(f"{where}: the gradient is off by {error:.1e} of its largest entry")


def race(entries: Entries, case: Case, seconds: float) -> dict[str, float]:
    """Each contender's fastest call. They take turns, so that a busy spell slows all alike."""
    field = {name: entries.make(case, name) for name in contenders(case.workload)}
    check(case, field)
    best = dict.fromkeys(field, float("inf"))
    end, rounds = time.monotonic() + seconds * (1 if case.workload in CORE else 0.25), 0
    while rounds < MIN_ROUNDS or time.monotonic() < end:
        for name in random.sample(list(field), len(field)):
            best[name] = min(best[name], field[name].time(max(MIN_CALLS, int(TURN_SECONDS / best[name]))))
        rounds += 1
    best[HAND] = min(best[HAND], best.pop(HAND_AVX2))
    return best


def peak_bytes(entries: Entries, case: Case, name: str) -> int:
    """What the contender keeps between calls, and the most that a call adds to it."""
    heap = ctypes.CDLL(None)
    live, peak, reset_peak = heap.heap_live, heap.heap_peak, heap.heap_reset_peak
    live.restype = peak.restype = ctypes.c_long
    before = live()
    contender = entries.make(case, name)
    contender.time(1)
    if name in (JAX, TORCH):
        # What these keep is compiled code and a copy of the input.
        before = live()
    reset_peak()
    contender.time(1)
    return int(peak() - before)


def in_child(count: Callable[[], int]) -> int:
    """Runs it in a forked process, so that a tape which it pools is charged to nobody else."""
    context = multiprocessing.get_context("fork")
    result = context.Value("q", 0, lock=False)
    child = context.Process(target=lambda: setattr(result, "value", count()))
    with warnings.catch_warnings(action="ignore"):  # JAX warns of forks, but the child does not use JAX.
        child.start()
    child.join()
    if child.exitcode != 0:
        sys.exit(f"a measurement of memory ended with status {child.exitcode}")
    return int(result.value)


def weigh(entries: Entries, case: Case) -> dict[str, float]:
    names = [name for name in contenders(case.workload) if name != PLAIN and name not in SECOND_BUILD]
    counts = {name: partial(peak_bytes, entries, case, name) for name in names}
    return {name: count() if name in (JAX, TORCH) else in_child(count) for name, count in counts.items()}


def main(quantity: str, output: str, seconds: str, *workloads: str) -> None:
    library = native.load(native.TARGET)
    cases = [Case(library, workload, scale) for workload in workloads for scale in SCALES]
    entries = Entries(cases)
    gc.disable()
    cells: dict[int, dict[str, dict[str, float]]] = {scale: {} for scale in SCALES}
    for case in cases:
        print(f"{quantity}: {case.workload} at scale {case.scale}", file=sys.stderr)
        row = race(entries, case, float(seconds)) if quantity == "time" else weigh(entries, case)
        cells[case.scale][case.workload] = row
    Path(output).write_text(json.dumps(cells))


if __name__ == "__main__":
    main(*sys.argv[1:])

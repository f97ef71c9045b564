"""The results as Markdown tables."""

import math
from collections.abc import Iterable
from statistics import geometric_mean

from .results import Results
from .roster import (
    ADOLC,
    ENZYME,
    ENZYME_AVX2,
    FAST,
    GRAD,
    HAND,
    JAX,
    OWN_TAPES,
    PLAIN,
    RUST_TAPES,
    TORCH,
)


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---|" + "--:|" * (len(header) - 1), *lines[1:]])


def figure(number: float) -> str:
    """Three digits, or all before the point."""
    return f"{number:.{min(2, max(0, 2 - math.floor(math.log10(number))))}f}"


def summary(times: dict[int, Results]) -> str:
    def cells(results: Results, names: list[str], base: str) -> list[str]:
        ratios = results.ratios(names, base)
        worst = min(ratios, key=ratios.__getitem__)
        wins = sum(ratio > 1 for ratio in ratios.values())
        mean = geometric_mean(ratios.values())
        return [figure(mean), f"{figure(ratios[worst])} `{worst}`", f"{wins} of {len(ratios)}"]

    rivals = {name: [name] for name in (ENZYME, ENZYME_AVX2)}
    rivals["Best tape crate on each"] = RUST_TAPES
    rivals["The same, with our own tape"] = RUST_TAPES + OWN_TAPES
    rivals |= {name: [name] for name in (ADOLC, JAX, TORCH)}
    with_option = f"{JAX}, against {FAST}"
    rivals[with_option] = [JAX]
    bases = dict.fromkeys(rivals, GRAD) | {with_option: FAST}
    header = ["Time ÷ that of `#[grad]`"]
    for scale in times:
        header += [f"Mean, size {scale}", "Least", "`#[grad]` wins"]
    rows = (
        [label, *(cell for results in times.values() for cell in cells(results, names, bases[label]))]
        for label, names in rivals.items()
        if all(results.ratios(names, GRAD) for results in times.values())
    )
    return table(header, rows)


def against_hand(times: dict[int, Results]) -> str:
    def row(label: str, by_scale: list[Results]) -> list[str]:
        cells, means = [label], []
        for results in by_scale:
            ratios = results.ratios([GRAD], HAND)
            worst = max(ratios, key=ratios.__getitem__)
            means.append(geometric_mean(ratios.values()))
            cells += [figure(means[-1]), f"{figure(ratios[worst])} `{worst}`"]
        return [*cells, figure(means[-1] / means[0])]

    header = ["`#[grad]` ÷ by hand"]
    for scale in times:
        header += [f"Mean, size {scale}", "Worst"]
    sets = {"Index loops": [results.core() for results in times.values()], "All": list(times.values())}
    rows = (row(label, by_scale) for label, by_scale in sets.items() if by_scale[0].cells)
    return table([*header, "Ratio of the means"], rows)


def details(results: Results, unit: float, tapes: list[str]) -> str:
    """Bold marks a gradient that takes less than that of `#[grad]`."""

    def cell(row: dict[str, float], name: str) -> str:
        if name not in row:
            return ""
        is_less = name != PLAIN and row[name] < row[GRAD]
        return f"**{figure(row[name] / unit)}**" if is_less else figure(row[name] / unit)

    names = [PLAIN, HAND, GRAD, FAST, ENZYME, ENZYME_AVX2, *tapes, ADOLC, JAX, TORCH]
    names = [name for name in names if any(name in row for row in results.cells.values())]
    rows = (
        [f"`{workload}`", *(cell(row, name) for name in names)] for workload, row in results.cells.items()
    )
    return table(["Workload", *names], rows)


def tape_times(results: Results) -> str:
    names, core = [PLAIN, *OWN_TAPES, *RUST_TAPES, ADOLC], results.core()
    rows = [[f"`{w}`", *(f"{row[name] * 1e6:.0f}" for name in names)] for w, row in core.cells.items()]
    means = ["Geometric mean", *(f"{core.mean(name) * 1e6:.0f}" for name in names)]
    return table(["Workload", *names], [*rows, means])


def all_tables(times: dict[int, Results], memory: dict[int, Results]) -> dict[str, str]:
    """By the names of their places in the docs."""
    usual = times[min(times)]
    tapes = usual.fastest_rust_tapes() if usual.core().cells else []
    tables = {f"microseconds at size {scale}": details(times[scale], 1e-6, tapes) for scale in times}
    tables |= {f"kilobytes at size {scale}": details(memory[scale], 1e3, tapes) for scale in memory}
    if tapes:
        tables["tapes"] = tape_times(usual)
    return tables | {"against hand": against_hand(times), "against peers": summary(times)}

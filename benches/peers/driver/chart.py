"""The chart of the times."""

from pathlib import Path
from statistics import geometric_mean

import matplotlib
from matplotlib.figure import Figure

from .results import Results
from .roster import ADOLC, ENZYME, ENZYME_AVX2, GRAD, HAND, JAX, RUST_TAPES, TORCH

# Label, contenders, colour, marker. Shapes tell them apart without the colours.
SERIES = [
    ("#[grad]", [GRAD], "#d55e00", "o"),
    (ENZYME, [ENZYME], "#0072b2", "D"),
    (ENZYME_AVX2, [ENZYME_AVX2], "#56b4e9", "d"),
    (JAX, [JAX], "#009e73", "^"),
    (TORCH, [TORCH], "#cc79a7", "v"),
    ("Best tape crate", RUST_TAPES, "#555555", "s"),
    (ADOLC, [ADOLC], "#999999", "P"),
]
TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200]


def draw(times: Results, path: Path) -> None:
    """The background is opaque, so that the chart reads the same on a dark page."""
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 10})
    figure = Figure(figsize=(8.4, 4.8), layout="constrained", facecolor="white")
    axes = figure.subplots()
    by_grad = times.core().ratios([GRAD], HAND)
    rows = {workload: float(i) for i, workload in enumerate(sorted(by_grad, key=by_grad.__getitem__))}
    mean_row = len(rows) + 0.4
    for lane, (label, names, colour, marker) in enumerate(SERIES):
        ratios = times.core().ratios(names, HAND)
        xs, ys = list(ratios.values()), [rows[workload] for workload in ratios]
        if len(ratios) == len(rows):
            xs, ys = [*xs, geometric_mean(xs)], [*ys, mean_row]
        # Peers stand a little off the line, so that a tie hides nobody.
        size, shift = (9.0, 0.0) if names == [GRAD] else (6.5, 0.12 * (-1) ** lane)
        axes.plot(xs, [y + shift for y in ys], marker, color=colour, label=label, ms=size, mew=0)

    axes.set_xscale("log")
    low, high = axes.get_xlim()
    ticks = [tick for tick in TICKS if low <= tick <= high]
    axes.set_xticks(ticks, [f"{tick:g}×" for tick in ticks])
    axes.set_xlabel("Time for a gradient ÷ that of a hand-tuned one (left is faster)")
    axes.set_yticks([*rows.values(), mean_row], [*rows, "geometric mean"])
    axes.get_yticklabels()[-1].set_fontweight("bold")
    axes.invert_yaxis()
    axes.axvline(1, color="#333333", linewidth=1)
    axes.grid(color="#e4e4e4")
    axes.tick_params(which="both", length=0)
    axes.spines[:].set_visible(False)
    figure.legend(
        loc="outside upper center", ncols=len(SERIES), frameon=False, handletextpad=0.1, columnspacing=0.8
    )
    figure.savefig(path, metadata={"Date": None, "Creator": None})

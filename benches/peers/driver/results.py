"""The measurements of one run."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from .roster import CORE, RUST_TAPES


@dataclass
class Results:
    """Seconds or bytes at one scale, by workload and contender."""

    cells: dict[str, dict[str, float]]

    @classmethod
    def read(cls, path: Path, scale: int) -> "Results":
        return cls(json.loads(path.read_text())[str(scale)])

    def core(self) -> "Results":
        return Results({workload: row for workload, row in self.cells.items() if workload in CORE})

    def ratios(self, names: list[str], base: str) -> dict[str, float]:
        """The least of `names` over `base`, on each workload that they run."""
        rows = {workload: row for workload, row in self.cells.items() if all(name in row for name in names)}
        return {workload: min(row[name] for name in names) / row[base] for workload, row in rows.items()}

    def mean(self, name: str) -> float:
        return geometric_mean(row[name] for row in self.cells.values() if name in row)

    def fastest_rust_tapes(self) -> list[str]:
        return sorted(RUST_TAPES, key=self.mean)[:2]

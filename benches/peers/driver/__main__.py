"""Times and weighs every gradient, by hand, by #[grad] and by other tools, checked against each other.

A run of all workloads rewrites the tables in docs/ and the chart.
"""

import argparse
import os
import re
import subprocess
import sys
import time

from . import chart, tables
from .native import SECOND_TARGET, TARGET
from .results import Results
from .roster import CORE, PEERS, RESPELLED, ROOT, SCALES

HEAP_COUNTER = TARGET / "heap.so"
CORE_SHARE = TARGET / "core-share.txt"
PAGES = [ROOT / "docs" / "performance.md", ROOT / "docs" / "tape.md"]
CHART = ROOT / "docs" / "peers.svg"

ENVIRONMENT = {
    # Some contenders allocate their tape on each call. Without these, glibc would hand the pages back to the
    # kernel every time, and the page faults would count against them.
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(1 << 36),
    "JAX_PLATFORMS": "cpu",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


def build() -> None:
    command = ["cargo", "build", "--release", "--target-dir"]
    subprocess.run([*command, TARGET], cwd=PEERS, check=True)
    flags = {"RUSTFLAGS": "-C target-cpu=x86-64-v3 --cfg tangent_fast_math"}
    subprocess.run([*command, SECOND_TARGET], cwd=PEERS, env=os.environ | flags, check=True)
    source = PEERS / "driver" / "heap.c"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", HEAP_COUNTER], check=True)


def measure(quantity: str, seconds: float, workloads: list[str]) -> None:
    """Each quantity has a process of its own, so that counting allocations slows no timed call."""
    preload = {"LD_PRELOAD": str(HEAP_COUNTER)} if quantity == "memory" else {}
    arguments = [quantity, str(TARGET / f"{quantity}.json"), str(seconds), *workloads]
    command = [sys.executable, "-m", "driver.measure", *arguments]
    subprocess.run(command, env=os.environ | ENVIRONMENT | preload, cwd=TARGET, check=True)


def seconds_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def describe_load(share: float) -> str:
    fact = f"The run had {share:.0%} of its core."
    if share >= 0.9:
        return fact
    return f"{fact} **The machine was busy**, so times above a few milliseconds are too high."


def write_docs(named_tables: dict[str, str]) -> None:
    texts = {page: page.read_text() for page in PAGES}
    for name, table in named_tables.items():
        place = re.compile(rf"(?<=<!-- peers: {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
        page = next((page for page, text in texts.items() if place.search(text)), None)
        if page is None:
            sys.exit(f"no page has `<!-- peers: {name} -->` and then `<!-- end -->`")
        texts[page] = place.sub(f"\n{table}\n\n", texts[page], count=1)
    for page, text in texts.items():
        page.write_text(text)


def main() -> None:
    everything = CORE + RESPELLED
    parser = argparse.ArgumentParser(prog="benches/peers/run", description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="workload", help="default: all")
    parser.add_argument("--seconds", type=float, default=4, help="of timing for a workload at one size")
    parser.add_argument("--again", action="store_true", help="report the last run again, without measuring")
    options = parser.parse_args()
    if unknown := [name for name in options.workloads if name not in everything]:
        parser.error(f"no workload is named {unknown[0]}; there are {', '.join(everything)}")
    if options.again and not CORE_SHARE.exists():
        parser.error("there is no last run")

    if not options.again:
        chosen = [name for name in everything if name in (options.workloads or everything)]
        try:
            build()
            # With one core in sight, no library starts a second worker.
            os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
            start, used = time.monotonic(), seconds_of_children()
            measure("time", options.seconds, chosen)
            measure("memory", options.seconds, chosen)
            CORE_SHARE.write_text(str((seconds_of_children() - used) / (time.monotonic() - start)))
        except subprocess.CalledProcessError as error:
            sys.exit(f"{' '.join(map(str, error.cmd[:4]))} failed with status {error.returncode}")
    times, memory = ({s: Results.read(TARGET / f"{q}.json", s) for s in SCALES} for q in ("time", "memory"))

    named_tables = tables.all_tables(times, memory)
    named_tables["load"] = describe_load(float(CORE_SHARE.read_text()))
    for name, table in named_tables.items():
        print(f"\n{name.capitalize()}\n\n{table}")
    if list(times[SCALES[0]].cells) == everything:
        write_docs(named_tables)
        chart.draw(times[SCALES[0]], CHART)


main()

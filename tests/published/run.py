#!/usr/bin/env python3
"""Differentiates published crates as they are written, and checks the derivatives.

Each crate is fetched by cargo and copied under target/. Every file gains `differentiable!`, some traits gain
`#[grad]`, and the crate gains a module from probes/, which calls its functions. No line is rewritten.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent
SCRATCH = Path(os.environ.get("CARGO_TARGET_DIR", PROJECT / "target")) / "published"


@dataclass
class Crate:
    name: str
    version: str
    traits: tuple[str, ...] = ()
    # In place of the default features.
    features: tuple[str, ...] = ()


CRATES = [
    Crate("argmin_testfunctions", "0.3.0"),
    Crate("astro", "2.0.0"),
    Crate("kurbo", "0.13.2", ("ParamCurve", "ParamCurveArclen", "ParamCurveDeriv"), ("std",)),
    Crate("roots", "0.0.8", ("FloatType",)),
    Crate("special", "0.14.2", ("Gamma",), ("std",)),
    Crate("statrs", "0.19.1", ("ContinuousCDF",), ("std",)),
]


def fetch(crate: Crate) -> Path:
    """The crate's source in cargo's cache."""
    package = SCRATCH / "fetch"
    package.mkdir(parents=True, exist_ok=True)
    (package / "Cargo.toml").write_text(
        '[workspace]\n[package]\nname = "fetch"\nedition = "2024"\n[lib]\npath = "lib.rs"\n'
        f'[dependencies]\n{crate.name} = {{ version = "={crate.version}", default-features = false }}\n'
    )
    metadata = subprocess.check_output(["cargo", "metadata", "--quiet", "--format-version=1"], cwd=package)
    packages = json.loads(metadata)["packages"]
    return next(Path(it["manifest_path"]).parent for it in packages if it["name"] == crate.name)


def marked(text: str, crate: Crate) -> str:
    for name in crate.traits:
        text = re.sub(rf"^pub trait {name}\b", r"#[::tangent::grad] \g<0>", text, flags=re.MULTILINE)
    return text + "\n::tangent::differentiable!();\n"


def prepare(crate: Crate) -> Path:
    """A marked copy of the crate, with a program that runs its probe."""
    copy = SCRATCH / crate.name
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(fetch(crate), copy, ignore=shutil.ignore_patterns("Cargo.lock"))
    for file in (copy / "src").rglob("*.rs"):
        file.write_text(marked(file.read_text(), crate))
    shutil.copy(HERE / "probes" / f"{crate.name}.rs", copy / "src" / "probe.rs")
    shutil.copy(HERE / "probes" / "report.rs", copy / "src" / "report.rs")
    with (copy / "src" / "lib.rs").open("a") as root:
        root.write("extern crate tangent;\npub mod probe;\npub mod report;\n")
    (copy / "probe.rs").write_text(
        f"//! Runs the probe.\nextern crate {crate.name} as it;\n"
        "fn main() { it::report::run(it::probe::compare) }\n"
    )
    manifest = (copy / "Cargo.toml").read_text()
    # cargo would fetch what the crate's own tests need.
    manifest = re.sub(r"^\[dev-dependencies.*\n(?:(?!\[).*\n)*", "", manifest, flags=re.MULTILINE)
    (copy / "Cargo.toml").write_text(
        f'{manifest}\n[workspace]\n[[bin]]\nname = "probe"\npath = "probe.rs"\n'
        f"[dependencies.tangent-rs]\npath = {json.dumps(str(PROJECT))}\n"
    )
    return copy


def passes(crate: Crate) -> bool:
    print(f"{crate.name} {crate.version}", flush=True)
    command = ["cargo", "run", "--quiet", "--bin=probe", "--no-default-features"]
    command += ["--features", ",".join(crate.features), "--target-dir", str(SCRATCH / "target")]
    return subprocess.run(command, cwd=prepare(crate), check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these crates")
    names = parser.parse_args().names or [crate.name for crate in CRATES]
    known = {crate.name: crate for crate in CRATES}
    if unknown := set(names) - set(known):
        parser.error(f"no such crate: {', '.join(sorted(unknown))}")
    failed = [name for name in names if not passes(known[name])]
    print(f"failed: {', '.join(failed)}" if failed else "all passed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

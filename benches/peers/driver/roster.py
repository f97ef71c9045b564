"""Who runs what. A contender's name is its heading in the tables, and its key in the Rust library."""

from pathlib import Path

PEERS = Path(__file__).resolve().parent.parent
ROOT = PEERS.parent.parent

SCALES = (1, 10)
CORE = sorted(path.stem for path in (PEERS / "enzyme").glob("*.cpp"))
RESPELLED = ["lennard_jones_vec3", "logistic_iter", "pendulum_closure", "rosenbrock_iter"]
# Eager PyTorch would run these in a Python loop, which times the interpreter.
TIME_STEPPING = ["heat", "lstm", "pendulum"]

PLAIN, HAND, GRAD = "plain", "by hand", "`#[grad]`"
# From a second build of the library, for AVX2. The tables show the faster of the two gradients by hand.
HAND_AVX2, FAST = "by hand AVX2", "`fast_math`"
SECOND_BUILD = {HAND_AVX2: HAND, FAST: GRAD}
ENZYME, ENZYME_AVX2 = "Enzyme", "Enzyme AVX2"
ADOLC, JAX, TORCH = "ADOL-C", "JAX", "PyTorch"
OWN_TAPES = ["`tape::grad`", "`Tape` replay"]
RUST_TAPES = ["aad", "reverse", "echidna", "echidna replay", "ad_trait"]


def contenders(workload: str) -> list[str]:
    if workload in RESPELLED:
        return [PLAIN, HAND, GRAD, *SECOND_BUILD]
    frameworks = [JAX] if workload in TIME_STEPPING else [JAX, TORCH]
    tapes = [*OWN_TAPES, *RUST_TAPES, ADOLC]
    return [PLAIN, HAND, GRAD, *SECOND_BUILD, ENZYME, ENZYME_AVX2, *tapes, *frameworks]

"""Has Enzyme differentiate the C++ ports in enzyme/, through the Clang inside its Python package."""

import jax
import numpy as np
from enzyme_ad.jax import cpp_call

from .native import Case
from .roster import ENZYME, ENZYME_AVX2, PEERS

CPUS = {ENZYME: "x86-64", ENZYME_AVX2: "x86-64-v3"}

PORT = """
namespace %(workload)s {
#include "%(workload)s.cpp"

struct Arguments { %(members)s };

static void store(Out value, %(parameters)s) { *value = objective(%(names)s); }

__attribute__((noinline))
static double differentiate(Out grad, %(parameters)s) {
    double value = 0.0, seed = 1.0;
    for (usize i = 0; i < a0_len; i++) grad[i] = 0.0;
    __enzyme_autodiff((void*)store, enzyme_dup, &value, &seed, enzyme_dup, a0, grad, %(constants)s);
    return value;
}
static double gradient(const Arguments* a, double* grad) { return differentiate(grad, %(loads)s); }
}
"""

PROGRAM = """
#include "common.h"
extern "C" void __enzyme_autodiff(void*, ...);
%(ports)s
// Hands the compiled functions out, so that JAX takes no part in the timed calls.
void f(enzyme::tensor<uint64_t, %(count)d>& addresses, const enzyme::tensor<double, 1>&) { %(stores)s }
"""


def parameters(case: Case) -> list[tuple[str, str]]:
    """A C++ type and a name for each of the case's words."""
    words = []
    for index, argument in enumerate(case.arguments):
        name = f"a{index}"
        if isinstance(argument, np.ndarray):
            words += [("In" if argument.dtype == np.float64 else "Indices", name), ("usize", f"{name}_len")]
        else:
            words.append(("double" if isinstance(argument, float) else "usize", name))
    return words


def port(case: Case) -> str:
    words = parameters(case)
    return PORT % {
        "workload": case.workload,
        "members": " ".join(f"{kind} {name};" for kind, name in words),
        "parameters": ", ".join(f"{kind} {name}" for kind, name in words),
        "names": ", ".join(name for _, name in words),
        "constants": ", ".join(f"enzyme_const, {name}" for _, name in words[1:]),
        "loads": ", ".join(f"a->{name}" for _, name in words),
    }


def compile_gradients(cases: list[Case], cpu: str) -> dict[str, int]:
    """The address of each workload's gradient. Sizes are arguments, so it serves every scale."""
    source = PROGRAM % {
        "ports": "".join(port(case) for case in cases),
        "count": len(cases),
        "stores": "".join(f"addresses[{i}] = (uint64_t){c.workload}::gradient;" for i, c in enumerate(cases)),
    }
    # The package optimises at O3 but runs the front end at O1, which forbids unrolling.
    argv = (f"-I{PEERS / 'enzyme'}", "-ffp-contract=off", "-funroll-loops", "-target-cpu", cpu)
    shapes = [jax.core.ShapedArray([len(cases)], np.uint64)]
    call = jax.jit(lambda unused: cpp_call(unused, out_shapes=shapes, source=source, argv=argv)[0])
    return dict(zip((case.workload for case in cases), call(np.zeros(1)).tolist(), strict=True))

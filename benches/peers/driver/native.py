"""The Rust library, whose C interface is in src/lib.rs."""

import ctypes
import struct
from ctypes import POINTER, byref, c_bool, c_char, c_char_p, c_double, c_size_t, c_uint64, c_void_p
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .contender import Vector
from .roster import PEERS

TARGET = PEERS / "target"
SECOND_TARGET = TARGET / "avx2"
Argument = int | float | NDArray[Any]

SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "case_new": (c_void_p, [c_char_p, c_size_t]),
    "case_argument": (c_char, [c_void_p, c_size_t, c_void_p]),
    "contender_new": (c_void_p, [c_void_p, c_char_p]),
    "contender_foreign": (c_void_p, [c_void_p, c_void_p, c_void_p]),
    "contender_call": (POINTER(c_double), [c_void_p, c_void_p, c_void_p]),
    "contender_time": (c_double, [c_void_p, c_size_t]),
    "contender_free": (None, [c_void_p]),
}


def load(target: Path) -> ctypes.CDLL:
    library = ctypes.CDLL(str(target / "release" / "libpeers.so"))
    for name, (result, parameters) in SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


class Case:
    """A workload at one scale. Its arrays are views of the Rust ones, which are never freed."""

    def __init__(self, library: ctypes.CDLL, workload: str, scale: int) -> None:
        self.library, self.workload, self.scale = library, workload, scale
        self.pointer = library.case_new(workload.encode(), scale)
        if not self.pointer:
            raise LookupError(f"src/cases.rs lacks {workload}")
        self.arguments: list[Argument] = []
        """`x`, and then the fields of `Data`."""
        self.words: list[int] = []
        """The same as C passes them: an array is an address and a length."""
        for index in count():
            pair = (c_uint64 * 2)()
            letter = library.case_argument(self.pointer, index, pair)
            if letter in b"RC":
                element = c_double if letter == b"R" else ctypes.c_int64
                self.arguments.append(np.ctypeslib.as_array((element * pair[1]).from_address(pair[0])))
                self.words += pair
            elif letter in b"rc":
                self.arguments += struct.unpack_from("d" if letter == b"r" else "Q", bytes(pair))
                self.words.append(pair[0])
            else:
                break
        self.inputs = self.words[1]


class NativeContender:
    """Runs the library's contender of that name, or the C function at that address."""

    def __init__(self, case: Case, source: str | int) -> None:
        self.case = case
        if isinstance(source, str):
            self.pointer = case.library.contender_new(case.pointer, source.encode())
        else:
            self.words = (c_uint64 * len(case.words))(*case.words)
            self.pointer = case.library.contender_foreign(case.pointer, source, self.words)
        if not self.pointer:
            raise LookupError(f"the library has no {source} for {case.workload}")

    def __del__(self) -> None:
        if self.pointer:
            self.case.library.contender_free(self.pointer)

    def call(self) -> tuple[float | None, Vector]:
        value, has_value = c_double(), c_bool()
        gradient = self.case.library.contender_call(self.pointer, byref(value), byref(has_value))
        return value.value if has_value else None, np.ctypeslib.as_array(gradient, [self.case.inputs])

    def time(self, calls: int) -> float:
        return float(self.case.library.contender_time(self.pointer, calls))

"""How kernels are compiled and cached."""

import contextlib
import gc
import hashlib
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.compiler import Compiler
from numba.core.errors import NumbaError
from numba.extending import register_jitable

from dtutils.tables import warn

Function = TypeVar("Function", bound=Callable[..., Any])

_IDLE_PASSES = {"InlineClosureLikes", "GenericRewrites", "NopythonRewrites", "InlineOverloads"}


class _Compiler(Compiler):
    """numba's own, without the passes that search for what kernels never contain."""

    def define_pipelines(self) -> Any:
        pipelines = super().define_pipelines()
        for pipeline in pipelines:
            pipeline.passes = [p for p in pipeline.passes if p[0].__name__ not in _IDLE_PASSES]
        return pipelines


# Kernels allocate nothing, so numba's reference counting (_nrt) is off: in a small node it
# would cost more than the search. Division follows NumPy, and never raises.
_njit: Any = numba.njit  # its type stubs lack most of these options
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
_OPTIONS |= {"no_cfunc_wrapper": True, "pipeline_class": _Compiler}

_PACKAGE = Path(__file__).parents[2]
_SOURCES = [
    *sorted(_PACKAGE.glob("compiled/kernels/*.py")),
    _PACKAGE / "formulas/rounding.py",
    _PACKAGE / "tree/draws.py",
    _PACKAGE / "tree/constants.py",
]
_FINGERPRINT = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:8]


# A 64-bit integer, whatever it is given. `int` would be compiled anew for each type of argument.
signed = cast(Callable[[Any], int], np.int64)


def kernel(function: Function) -> Function:
    """Compile a function that only other kernels call."""
    return _njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Compile a function into its callers: for those that run too often to afford a call."""
    return _njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


def pasted(function: Function) -> Function:
    """Copy a function into its one caller before compiling: for those with many large bundles."""
    return _njit(inline="always", **_OPTIONS)(function)


def share(function: Callable[..., Any]) -> None:
    """Let kernels call a function that stays plain Python for everyone else."""
    register_jitable(**_OPTIONS)(function)


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result on disk.

    numba caches beside the source or, if that is read-only, in the user's cache folder. It
    would overlook an edit to a callee in another file, so the name carries all their hashes.
    """
    cast(FunctionType, function).__qualname__ += f"_{_FINGERPRINT}"
    compiled = _njit(**_OPTIONS)(function)
    if compiled is not function:  # it is, with NUMBA_DISABLE_JIT=1
        with contextlib.suppress(RuntimeError):  # nowhere to write: compile in each process
            compiled.enable_caching()
        unhindered = partial(_compile_unhindered, compiled.compile)
        compiled.compile = partial(_compile_despite_cache, compiled, unhindered)
    return compiled


def _compile_despite_cache(compiled: Any, compile_for: Callable[[Any], Any], signature: Any) -> Any:
    """A damaged cache or a full disk costs a wait, never the fit."""
    for _ in ("reading", "writing"):  # each can fail once; after that the code is in memory
        try:
            return compile_for(signature)
        except NumbaError:
            raise
        except Exception as error:  # a damaged pickle can raise anything
            folder = compiled.stats.cache_path
            if folder is None:
                raise
            warn(
                f"The fast engine's cache in {folder} could not be used ({error!r}), so it is "
                "compiled afresh. If this happens again, free some space there, or set "
                "NUMBA_CACHE_DIR to another folder.",
                RuntimeWarning,
            )
            for path in Path(folder).glob(f"*.{compiled.py_func.__qualname__}-*"):
                path.unlink(missing_ok=True)
    return compile_for(signature)


def _compile_unhindered(compile_for: Callable[[Any], Any], signature: Any) -> Any:
    """Compile with the garbage collector paused: it would search numba's objects over and over."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return compile_for(signature)
    finally:
        if was_collecting:
            gc.enable()


# Python takes its call stack from the system in small chunks, and returns each as soon as it can.
# Under numba's deep calls, that can be a quarter of the time. A large frame gets a large chunk.
_compile_unhindered.__code__ = _compile_unhindered.__code__.replace(co_stacksize=70_000)


class _Notice(event.Listener):
    """Say why nothing seems to be happening. Loading from the cache says nothing."""

    def __init__(self) -> None:
        self.compiled: set[str] = set()

    def on_start(self, compilation: Any) -> None:
        name = compilation.data["dispatcher"].py_func.__qualname__
        if not name.endswith(_FINGERPRINT):
            return
        if not self.compiled or name in self.compiled:  # again: for the other split finder
            print("dtutils: compiling the fast engine, once (up to 30 s) ...", file=sys.stderr)
        self.compiled.add(name)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Notice())

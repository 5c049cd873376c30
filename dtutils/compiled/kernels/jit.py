"""How kernels are compiled and cached."""

import hashlib
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.errors import NumbaError
from numba.extending import register_jitable

from dtutils.tables import warn

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[2]
_SOURCES = [
    *sorted(_PACKAGE.glob("compiled/kernels/*.py")),
    _PACKAGE / "formulas/rounding.py",
    _PACKAGE / "tree/draws.py",
    _PACKAGE / "tree/constants.py",
]
_FINGERPRINT = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:8]

signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)  # an index that numba need not check for its sign


def kernel(function: Function) -> Function:
    """Let kernels call a function. It stays plain Python for everyone else."""
    return register_jitable(error_model="numpy")(function)


def inlined(function: Function) -> Function:
    """The same, for a function that runs too often to afford a call."""
    return register_jitable(error_model="numpy", forceinline=True)(function)


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result on disk.

    numba caches beside the source or, if that is read-only, in the user's cache folder. It
    would overlook an edit to a callee in another file, so the name carries all their hashes.
    """
    cast(FunctionType, function).__qualname__ += f"_{_FINGERPRINT}"
    try:
        compiled: Any = numba.njit(nogil=True, error_model="numpy", cache=True)(function)
    except RuntimeError:  # nowhere to write: compile in each process
        return cast(Function, numba.njit(nogil=True, error_model="numpy")(function))

    @wraps(function)
    def despite_the_cache(*arguments: Any) -> Any:
        """A damaged cache or a full disk costs a wait, never the fit."""
        for _ in ("reading", "writing"):  # each can fail once; after that the code is in memory
            try:
                return compiled(*arguments)
            except (NumbaError, MemoryError):
                raise
            except Exception as error:  # kernels raise nothing else; a damaged file, anything
                _discard_cache(compiled.stats.cache_path, function.__qualname__, error)
        return compiled(*arguments)

    is_jit_disabled = compiled is function
    return function if is_jit_disabled else cast(Function, despite_the_cache)


def _discard_cache(folder: str, name: str, error: Exception) -> None:
    warn(
        f"The fast engine's cache in {folder} could not be used ({error!r}), so it is "
        "compiled afresh. If this happens again, free some space there, or set "
        "NUMBA_CACHE_DIR to another folder.",
        RuntimeWarning,
    )
    for path in Path(folder).glob(f"*.{name}-*"):
        path.unlink(missing_ok=True)


class _Notice(event.Listener):
    """Say why nothing seems to be happening. Loading from the cache says nothing."""

    is_given = False

    def on_start(self, compilation: Any) -> None:
        is_ours = compilation.data["dispatcher"].py_func.__qualname__.endswith(_FINGERPRINT)
        if is_ours and not self.is_given:
            print("dtutils: compiling the fast engine, once (up to 30 s) ...", file=sys.stderr)
            self.is_given = True

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Notice())

"""What a right value does not show: a changed argument, or work left to a library."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from types import CodeType, FrameType
from typing import Any

import numpy as np
import pandas as pd

from dtutils.course.checking.comparing import brief
from dtutils.course.checking.running import describe_line
from dtutils.course.checking.watchdog import is_students

# Modules that would do any exercise for the student.
READY_MADE = (
    "sklearn",
    "xgboost",
    "lightgbm",
    "dtutils.tree",
    "dtutils.ensemble",
    "dtutils.compiled",
    "dtutils.estimators",
    "dtutils.inspection",
)
_PACKAGES = ("dtutils", "sklearn", "xgboost", "lightgbm")
_CHECKING = __name__.rpartition(".")[0]


class Arguments:
    """Notes what a function does to its arguments, in every call that a probe makes."""

    def __init__(self, names: Sequence[str], may_change: Sequence[str]) -> None:
        self.names, self.may_change = names, may_change
        self.change: tuple[str, str] | None = None  # the parameter, and its value afterwards
        self.had_generator = False

    def watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            given = dict(zip(self.names, arguments, strict=False)) | keywords
            self.had_generator |= any(isinstance(a, np.random.Generator) for a in given.values())
            before = {name: _state(a) for name, a in given.items() if name not in self.may_change}
            result = function(*arguments, **keywords)
            for name, state in before.items():
                if self.change is None and _state(given[name]) != state:
                    self.change = name, brief(given[name])
            return result

        return call


def _state(value: Any) -> Any:
    """What can change in plain data. Generators and models are meant to change."""
    if isinstance(value, pd.DataFrame):
        return list(value.columns), list(value.index), _state(value.to_numpy())
    if isinstance(value, pd.Series):
        return list(value.index), _state(value.to_numpy())
    if isinstance(value, np.ndarray):
        return value.shape, _state(value.tolist()) if value.dtype == object else value.tobytes()
    if isinstance(value, dict):
        return [(key, _state(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [_state(item) for item in value]
    if isinstance(value, set):
        return frozenset(value)
    return repr(value) if isinstance(value, str | int | float | np.generic) else id(value)


class Borrowing:
    """Notes calls to forbidden functions, classes and modules, under whatever name they go.

    What a library calls for its own purposes is not put down to the student.
    """

    def __init__(self, forbidden: Sequence[Any], allowed: Sequence[Any]) -> None:
        self.modules = [item for item in forbidden if isinstance(item, str)]
        self.codes = {code: item for item in forbidden for code in _codes(item)}
        self.allowed_modules = [item for item in allowed if isinstance(item, str)]
        self.allowed_codes = {code for item in allowed for code in _codes(item)}
        self.found: dict[Any, tuple[str, str]] = {}  # by what is forbidden: its name, the line
        self._harmless: dict[int, CodeType] = {}  # by id, since code is slow to hash

    def observe(self, frame: FrameType) -> None:
        code = frame.f_code
        if id(code) in self._harmless:
            return
        module = _module(frame)
        item = self.codes.get(code) or _holder(module, self.modules)
        allowed = code in self.allowed_codes or _holder(module, self.allowed_modules)
        if item is None or allowed or _holder(module, [_CHECKING]):
            self._harmless[id(code)] = code
        elif item not in self.found and (line := self._calling_line(frame, item)) is not None:
            name = item.partition(".")[0] if isinstance(item, str) else item.__name__
            self.found[item] = name, line

    def _calling_line(self, frame: FrameType, item: Any) -> str | None:
        """The student's line behind a call: "" for a bare alias, None if it is not their call."""
        caller = frame.f_back
        while caller is not None and not _holder(_module(caller), [_CHECKING]):
            if caller.f_code.co_name == "<module>" or frame.f_code.co_name == "<module>":
                return None  # an import
            if is_students(caller.f_code.co_filename):
                return describe_line(caller, caller.f_lineno)
            inside = isinstance(item, str) and _holder(_module(caller), _PACKAGES)
            if inside or caller.f_code in self.allowed_codes:
                return None
            caller = caller.f_back
        # The answer is called by `Arguments.watched`; any other call is a probe's own.
        return "" if caller is not None and _module(caller) == __name__ else None


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _holder(module: str, packages: Sequence[str]) -> str | None:
    return next((name for name in packages if f"{module}.".startswith(f"{name}.")), None)


def _codes(item: Any) -> list[CodeType]:
    """The code of a function, or of a class's own methods."""
    members = vars(item).values() if inspect.isclass(item) else [item]
    functions = [inspect.unwrap(member) for member in members if callable(member)]
    return [function.__code__ for function in functions if inspect.isfunction(function)]

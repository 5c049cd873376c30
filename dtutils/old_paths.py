"""Paths that released notebooks import and released pickles name, and where their names live."""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from typing import Any

MOVED = {
    "ensemble.boosting": ["estimators.boosters"],
    "ensemble.forest": ["estimators.forests", "ensemble.bagging"],
    "impurity": ["formulas.impurity"],
    "rankings": ["formulas.rankings"],
    "splits": ["formulas.splits"],
    "storage": ["files.saving"],
    "storage.values": ["files.saving.values"],
    "tables.files": ["files.reading"],
    "tree.estimators": ["estimators.trees"],
}


def keep_working() -> None:
    """Put a module at each old path that hands out the names of the new ones."""
    for old in MOVED:
        module = module_from_spec(ModuleSpec(f"dtutils.{old}", loader=None))
        vars(module)["__getattr__"] = partial(_look_up, old)
        sys.modules[module.__name__] = module
        package, _, name = module.__name__.rpartition(".")
        setattr(import_module(package), name, module)


def _look_up(old: str, name: str) -> Any:
    for new in MOVED[old]:
        if not name.startswith("__") and hasattr(module := import_module(f"dtutils.{new}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'dtutils.{old}' has no attribute {name!r}")

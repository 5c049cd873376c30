"""What a fitted model expects of a file of new rows."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from dtutils.tables import Column, Schema
from dtutils.tables.cells import some
from dtutils.tables.cleaner import TableCleaner
from dtutils.tables.encoders import MultiHotEncoder
from dtutils.tables.treatments import ANY_UNIT, CATEGORY, NUMBER, Treatment


@dataclass(frozen=True)
class Training:
    """The columns that a model was fitted on."""

    features: list[Treatment]
    named: bool
    takes_others: bool = False  # whether the model ignores further columns, as a cleaner does
    target: Treatment | None = None

    def match(self, names: list[str]) -> dict[str, Treatment]:
        """The treatment of each of a file's columns that training had, in training's order."""
        if not self.named:
            if len(names) != len(self.features):
                raise ValueError(
                    f"It has {len(names)} columns, but the model was fitted on "
                    f"{len(self.features)} without names. Give it the same ones, in their order."
                )
            return dict(zip(names, self.features, strict=True))
        present = set(names)
        if missing := [p.name for p in self.features if p.outputs and p.name not in present]:
            raise ValueError(
                f"It lacks the training column(s) {some(missing)}. Its columns are {some(names)}. "
                "Add them, empty if their values are unknown, or correct their names."
            )
        known = [*self.features, *filter(None, [self.target])]
        return {plan.name: plan for plan in known if plan.name in present}


def training_of(model: Any) -> Training:
    """Ask the first step of a pipeline, a search's best model, or a bare estimator."""
    first = _first_step(model)
    if isinstance(first, TableCleaner) and hasattr(first, "treatments_"):
        target = _target(first, model)
        return Training(list(first.treatments_), first.named_, first.named_, target)
    if isinstance(schema := getattr(first, "schema_", None), Schema):
        lists = first.categories_ if isinstance(first, MultiHotEncoder) else {}
        features = [
            Treatment(column.name, CATEGORY, tuple(lists[column.name]))
            if column.name in lists
            else _treatment(column)
            for column in schema.columns
        ]
        return Training(features, schema.named)
    raise ValueError(
        "like must be a fitted TableCleaner, a fitted model of dtutils, or a fitted Pipeline that "
        f"begins with one. This {type(first).__name__} is none of these, or is not fitted yet."
    )


def _first_step(model: Any) -> Any:
    if isinstance(model, Pipeline):
        return _first_step(model.steps[0][1])
    inner = getattr(model, "best_estimator_", getattr(model, "estimator_", None))
    return model if inner is None or hasattr(model, "schema_") else _first_step(inner)


def _target(cleaner: TableCleaner, model: Any) -> Treatment | None:
    name = cleaner.target_name_
    if name is None or not hasattr(model, "predict"):
        return None
    if hasattr(model, "classes_"):
        orders = (plan.dayfirst for plan in cleaner.treatments_ if plan.dayfirst is not None)
        classes = tuple(pd.Index(model.classes_).tolist())
        return Treatment(name, CATEGORY, classes, dayfirst=next(orders, None))
    decimal = next(filter(None, (plan.decimal for plan in cleaner.treatments_)), None)
    return Treatment(name, NUMBER, decimal=decimal, unit=ANY_UNIT)


def _treatment(column: Column) -> Treatment:
    categories = column.categories
    if categories is None or (categories and all(type(c) in (int, float) for c in categories)):
        return Treatment(column.name, NUMBER)
    return Treatment(column.name, CATEGORY, categories)

"""A `Pipeline` of a `TableCleaner` and an estimator: the part that the estimator's fields lack."""

from dataclasses import asdict
from typing import Any

from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from dtutils.estimators.base import Model
from dtutils.files.saving.fields import Fields
from dtutils.files.saving.values import with_parameters, write_parameters
from dtutils.tables.cleaner import TableCleaner
from dtutils.tables.treatments import DATE_PARTS, KINDS, LEFT_OUT, Treatment


def is_cleaned(model: Any) -> bool:
    """Whether this is a `Pipeline` of a `TableCleaner` and one more step."""
    return type(model) is Pipeline and len(model) == 2 and type(model[0]) is TableCleaner


def write_pipeline(pipeline: Pipeline) -> dict[str, Any]:
    cleaner = pipeline[0]
    check_is_fitted(cleaner)
    return {
        "steps": [name for name, _ in pipeline.steps],
        "parameters": write_parameters(cleaner),
        "columns_named": cleaner.named_,
        "target": cleaner.target_name_,
        "columns": [_write_treatment(treatment) for treatment in cleaner.treatments_],
    }


def _write_treatment(treatment: Treatment) -> dict[str, Any]:
    fields = asdict(treatment).items()
    return {key: list(value) if isinstance(value, tuple) else value for key, value in fields}


def read_pipeline(fields: Fields, model: Model) -> Pipeline:
    """Undo `write_pipeline`, or raise a ValueError that names the faulty field."""
    parameters = fields.part("parameters")
    cleaner = with_parameters(TableCleaner, parameters)
    # Of its parameters, only these two act on new rows.
    parameters.require("decimal", cleaner.decimal in (None, ".", ","), "must be a decimal mark")
    parameters.require("dayfirst", cleaner.dayfirst in (None, True, False), "must be a flag")
    cleaner.named_ = fields.get("columns_named", bool)
    cleaner.target_name_ = fields.get("target", str) if fields.has("target") else None
    cleaner.treatments_ = tuple(map(_read_treatment, fields.parts("columns")))
    names = [treatment.name for treatment in cleaner.treatments_]
    fields.require("columns", len(set(names)) == len(names), "must list each name once")
    agree = list(cleaner.get_feature_names_out()) == list(model.schema_.names)
    fields.require("columns", agree, "do not give the columns that the estimator was fitted on")
    steps = fields.texts("steps", 2)
    fields.require("steps", steps[0] != steps[1], "must differ")
    return Pipeline(list(zip(steps, (cleaner, model), strict=True)))


def _read_treatment(fields: Fields) -> Treatment:
    parts = fields.texts("parts")
    # Each is looked up as an attribute of the dates.
    fields.require("parts", set(parts) <= set(DATE_PARTS), f"must be among {list(DATE_PARTS)}")
    return Treatment(
        name=fields.get("name", str),
        kind=fields.one_of("kind", KINDS + LEFT_OUT),
        categories=fields.texts("categories"),
        parts=parts,
        blanks=fields.texts("blanks"),
        notes=fields.texts("notes"),
        n_made_blank=fields.get("n_made_blank", int),
        decimal=fields.one_of("decimal", (None, ".", ",")),
        dayfirst=fields.get("dayfirst", bool) if fields.has("dayfirst") else None,
        unit=fields.get("unit", str) if fields.has("unit") else "",
        unit_is_optional=fields.has("unit_is_optional") and fields.get("unit_is_optional", bool),
        is_above_one=fields.has("is_above_one") and fields.get("is_above_one", bool),
    )

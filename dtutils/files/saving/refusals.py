"""What to do with a model that `save` cannot hold. No advice may change its predictions unsaid."""

import os
from typing import Any

from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.pipeline import Pipeline

from dtutils.files.saving.models import ESTIMATORS
from dtutils.files.saving.pipelines import is_cleaned
from dtutils.tables.cleaner import TableCleaner

WHOLE = "joblib.dump keeps it whole, in a file that only those who trust you should open."


def check_can_be_saved(model: Any) -> None:
    if not _can_be_saved(model):
        kind = f"{type(model).__module__.partition('.')[0]}.{type(model).__name__}"
        raise TypeError(
            "save takes a fitted dtutils tree, forest or booster, alone or in a Pipeline after a "
            f"TableCleaner. It cannot take this {kind}. {_mend(model)}"
        )


def _can_be_saved(model: Any) -> bool:
    return type(model[-1] if is_cleaned(model) else model) in ESTIMATORS.values()


def _mend(model: Any) -> str:
    if isinstance(model, str | os.PathLike):
        return "The model comes first: save(model, path)."
    if isinstance(model, TableCleaner):
        return "Fit make_pipeline(TableCleaner(), estimator), and save that."
    if isinstance(model, Pipeline):
        return _mend_for_pipeline(model)
    if hasattr(model, "save_model"):
        return "Use the model's own save_model(path)."
    inner = getattr(model, "best_estimator_", getattr(model, "estimator", None))
    if not _can_be_saved(inner):
        return WHOLE
    if hasattr(model, "best_estimator_"):
        return "Save the search's winner: save(search.best_estimator_, path)."
    if hasattr(model, "param_grid") or hasattr(model, "param_distributions"):
        return "Fit the search with refit=True, then save(search.best_estimator_, path)."
    if isinstance(model, TunedThresholdClassifierCV | FixedThresholdClassifier):
        return (
            "A file keeps no threshold, and without it the model predicts other classes. Note "
            "the threshold (best_threshold_, if it was tuned), and save(model.estimator_, path). "
            "To predict, use FixedThresholdClassifier(FrozenEstimator(load(path)), threshold=...), "
            f"with the same pos_label if you gave one. Or {WHOLE}"
        )
    return f"The estimator inside it may predict differently on its own. {WHOLE}"


def _mend_for_pipeline(pipeline: Pipeline) -> str:
    if not pipeline.steps or not _can_be_saved(pipeline[-1]):
        return f"Its last step is not one of ours. {WHOLE}"
    if len(pipeline) == 1:
        return "Save its one step: save(pipeline[-1], path)."
    return (
        "Our estimators need no encoder, imputer or scaler, so fit one without those steps, or "
        f"save pipeline[-1] and repeat the earlier steps before predicting. Or {WHOLE}"
    )

"""What all the estimators share: reading the data, scoring, and their face to scikit-learn."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from dtutils.estimators.other_names import complaint, first_unknown
from dtutils.estimators.parameters import check_parameters
from dtutils.formulas.criteria import CLASS_CRITERIA, Criterion, Entropy, SquaredError
from dtutils.formulas.impurity import weighted_variance
from dtutils.formulas.rounding import likeliest
from dtutils.tables import (
    Schema,
    as_frame,
    read_classes,
    read_labels,
    read_targets,
    read_weights,
)
from dtutils.tables.arrays import Array, ColumnLike, Floats, Ints, TableLike
from dtutils.tables.display import PlainDisplay
from dtutils.tree.own_impurity import OwnImpurity
from dtutils.tree.structure import Tree


class Training(NamedTuple):
    """Checked and encoded training data."""

    X: Floats
    y: Array  # class numbers, or targets
    weights: Floats  # sample_weight × class_weight
    sample_weight: Floats

    @property
    def is_weighted(self) -> bool:
        return bool(((self.weights != 0) & (self.weights != 1)).any())

    def only(self, rows: Array) -> "Training":
        return Training(*(array[rows] for array in self))

    def without_weightless_rows(self) -> "Training":
        return self if self.weights.all() else self.only(self.weights > 0)


class Model(PlainDisplay, BaseEstimator, ABC):
    """A model made of trees. A `Classifier` or a `Regressor` tells it what `y` means."""

    _criteria: ClassVar[tuple[str, ...]]
    categorical_features: Any
    schema_: Schema

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Store the constructor's arguments untouched, as scikit-learn's `clone` requires."""
        self.__dict__.update({name: value for name, value in arguments.items() if name != "self"})

    def set_params(self, **params: Any) -> Self:
        """Change some parameters. The model must then be fitted again."""
        accepted = self.get_params(deep=False)
        if (name := first_unknown(params, accepted)) is not None:
            raise ValueError(complaint(self, name, accepted))
        return super().set_params(**params)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from an earlier release lacks the parameters added since."""
        parameters = inspect.signature(type(self)).parameters.values()
        defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
        super().__setstate__(defaults | state)

    def _check_parameters(self) -> None:
        check_parameters(self.get_params(deep=False), self._criteria)

    def _read_training(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike) -> Training:
        self._check_parameters()
        frame, named = as_frame(X)
        sample_weight = read_weights(sample_weight, len(frame))
        y, weights = self._learn_y(y, sample_weight)
        table = frame if named else X if isinstance(X, np.ndarray) else frame.to_numpy()
        schema = Schema.learn(
            table, categorical_features=self.categorical_features, rows=weights > 0
        )
        encoded = schema.encode(table)
        self.schema_, self.n_features_in_ = schema, len(schema.columns)
        if named and all(isinstance(name, str) for name in frame.columns):
            self.feature_names_in_ = np.array(schema.names, dtype=object)
        return Training(encoded, y, weights, sample_weight)

    def _fit_safely(self, *data: Any) -> None:
        """Fit a blank twin, so that an error or an interrupt leaves this model as it was."""
        twin = type(self)(**self.get_params(deep=False))
        twin._fit(*data)
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            delattr(self, name)
        self.__dict__.update(vars(twin))

    @abstractmethod
    def _fit(self, *data: Any) -> None: ...

    def _encode(self, X: TableLike) -> Floats:
        check_is_fitted(self)
        return self.schema_.encode(X, model=type(self).__name__)

    @abstractmethod
    def _trees(self) -> list[Tree]: ...

    @abstractmethod
    def _values(self, X: Floats) -> Floats:
        """Class shares, or one predicted number, for each encoded row."""

    @abstractmethod
    def _learn_y(self, y: ColumnLike, sample_weight: Floats) -> tuple[Array, Floats]: ...

    @abstractmethod
    def _encode_y(self, y: ColumnLike, n_rows: int) -> Array: ...

    @abstractmethod
    def _criterion(self, criterion: Any, y: Array) -> tuple[Criterion, OwnImpurity | None]: ...

    @abstractmethod
    def _errors(self, y: Array, values: Floats) -> Floats:
        """Each row's loss: 0 or 1 for a class, the squared error for a number."""

    @abstractmethod
    def _score(self, y: Array, values: Floats, weights: Floats) -> float: ...

    def _tree_labels(self) -> dict[str, Any]:
        """What a `Tree` needs in order to name its predictions."""
        return {}

    def score(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None) -> float:
        """Accuracy for a classifier, R² for a regressor."""
        values = self._values(self._encode(X))
        weights = read_weights(sample_weight, len(values))
        return self._score(self._encode_y(y, len(values)), values, weights)

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of all the gain that the model's splits made in training."""
        check_is_fitted(self)
        return as_shares(np.sum([tree.total_gains() for tree in self._trees()], axis=0))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def as_shares(totals: Floats) -> Floats:
    return totals / totals.sum() if totals.sum() > 0 else totals


class Classifier(ClassifierMixin, Model):
    _criteria = tuple(CLASS_CRITERIA)
    classes_: Array
    score = Model.score

    def predict_proba(self, X: TableLike) -> Floats:
        """Each row's probability of each class, in the order of `classes_`."""
        return self._values(self._encode(X))

    def predict(self, X: TableLike) -> Array:
        """Each row's likeliest class."""
        return self._labels(self.predict_proba(X))

    def _labels(self, probabilities: Floats) -> Array:
        return self.classes_[likeliest(probabilities, self._tie_position())]

    def _tie_position(self) -> int:
        tie_class, classes = getattr(self, "tie_class", None), self.classes_.tolist()
        if tie_class is not None and tie_class not in classes:
            raise ValueError(f"tie_class is {tie_class!r}; it must be one of {classes}.")
        return 0 if tie_class is None else classes.index(tie_class)

    def _tree_labels(self) -> dict[str, Any]:
        return {"classes": self.classes_, "tie_class": self._tie_position()}

    def _learn_y(self, y: ColumnLike, sample_weight: Floats) -> tuple[Array, Floats]:
        self.classes_, codes = read_classes(y, len(sample_weight))
        self._tie_position()
        class_weight = getattr(self, "class_weight", None)
        if class_weight is None:
            return codes, sample_weight
        weights = sample_weight * self._class_weights(class_weight, codes, sample_weight)[codes]
        if not weights.any():
            raise ValueError("class_weight gives every row zero weight. Make one class positive.")
        return codes, read_weights(weights, len(weights))

    def _class_weights(self, chosen: Mapping[Any, float] | str, y: Ints, weights: Floats) -> Floats:
        if isinstance(chosen, str):  # "balanced": every class gets the same total
            totals = np.bincount(y, weights)
            return totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, 1)
        classes = self.classes_.tolist()
        # A fold may lack a rare class, so a stray key is a fault only if a class has none.
        strays = [label for label in chosen if label not in classes]
        if strays and any(label not in chosen for label in classes):
            raise ValueError(f"class_weight names {strays[0]!r}, but the classes are {classes}.")
        return np.array([chosen.get(label, 1.0) for label in classes], dtype=float)

    def _encode_y(self, y: ColumnLike, n_rows: int) -> Array:
        """Class numbers; -1 for a class that training never met."""
        labels, codes = read_labels(y, n_rows)
        position = {label: i for i, label in enumerate(self.classes_.tolist())}
        positions = np.array([position.get(label, -1) for label in labels.tolist()])
        if positions.max() < 0 and isinstance(labels[0], str) != isinstance(self.classes_[0], str):
            raise ValueError(
                f"y holds labels like {labels.tolist()[0]!r}, but the classes are "
                f"{self.classes_.tolist()[:10]}. Spell the labels as in training."
            )
        return positions[codes]

    def _criterion(self, criterion: Any, y: Array) -> tuple[Criterion, OwnImpurity | None]:
        if callable(criterion):
            return Entropy(y, len(self.classes_)), OwnImpurity(criterion, self.classes_[y])
        return CLASS_CRITERIA[criterion](y, len(self.classes_)), None

    def _errors(self, y: Array, values: Floats) -> Floats:
        return (likeliest(values, self._tie_position()) != y).astype(float)

    def _score(self, y: Array, values: Floats, weights: Floats) -> float:
        return float(np.average(1 - self._errors(y, values), weights=weights))


class Regressor(RegressorMixin, Model):
    _criteria = (SquaredError.name,)
    score = Model.score

    def predict(self, X: TableLike) -> Floats:
        """Each row's predicted number."""
        return self._values(self._encode(X))[:, 0]

    def _learn_y(self, y: ColumnLike, sample_weight: Floats) -> tuple[Array, Floats]:
        return self._encode_y(y, len(sample_weight)), sample_weight

    def _encode_y(self, y: ColumnLike, n_rows: int) -> Array:
        return read_targets(y, n_rows)

    def _criterion(self, criterion: Any, y: Array) -> tuple[Criterion, OwnImpurity | None]:
        return SquaredError(y), OwnImpurity(criterion, y) if callable(criterion) else None

    def _errors(self, y: Array, values: Floats) -> Floats:
        return (y - values[:, 0]) ** 2

    def _score(self, y: Array, values: Floats, weights: Floats) -> float:
        error = np.average(self._errors(y, values), weights=weights)
        spread = weighted_variance(y, weights)
        if spread == 0:  # R² is undefined; this is scikit-learn's convention
            return float(error == 0) if len(y) > 1 else np.nan
        return float(1 - error / spread)

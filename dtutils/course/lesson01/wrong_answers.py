"""Answers with one fault each, so that a check can name a student's mistake."""

import math

import numpy as np

from dtutils.course.lesson01 import solutions
from dtutils.formulas.impurity import binary_entropy, entropy
from dtutils.tables.arrays import ColumnLike, Floats


def root_only(pet: dict[str, str]) -> str:
    return "cat" if pet["ear_shape"] == "pointy" else "dog"


def questions_swapped(pet: dict[str, str]) -> str:
    other_ears = "floppy" if pet["ear_shape"] == "pointy" else "pointy"
    return solutions.my_walk(pet | {"ear_shape": other_ears})


def changes_branch(pet: dict[str, str]) -> str:
    pointy_and_round = pet["ear_shape"] == "pointy" and pet["face_shape"] == "round"
    return "cat" if pointy_and_round or pet["whiskers"] == "present" else "dog"


def unguarded(p: float) -> float:
    return -p * np.log2(p) - (1 - p) * np.log2(1 - p)


def unguarded_math(p: float) -> float:
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p)


def guards_zero_only(p: float) -> float:
    return 0.0 if p == 0 else unguarded(p)


def one_term(p: float) -> float:
    return 0.0 if p == 0 else -p * np.log2(p)


def in_base_e(p: float) -> float:
    return binary_entropy(p) * np.log(2)


def _shares(labels: ColumnLike) -> Floats:
    return np.unique(labels, return_counts=True)[1] / len(labels)


def natural_logarithm(labels: ColumnLike) -> float:
    return -np.sum(_shares(labels) * np.log(_shares(labels)))


def base_ten(labels: ColumnLike) -> float:
    return -np.sum(_shares(labels) * np.log10(_shares(labels)))


def counts_for_shares(labels: ColumnLike) -> float:
    counts = np.unique(labels, return_counts=True)[1]
    return -float(np.sum(counts * np.log2(counts)))


def terms_not_added(labels: ColumnLike) -> Floats:
    return -_shares(labels) * np.log2(_shares(labels))


def no_minus(labels: ColumnLike) -> float:
    return np.sum(_shares(labels) * np.log2(_shares(labels)))


def nan_at_zero(labels: ColumnLike) -> float:
    return unguarded(_shares(labels)[0])


def lists_only(labels: ColumnLike) -> float:
    shares = np.array([labels.count(label) for label in set(labels)]) / len(labels)
    return -np.sum(shares * np.log2(shares))


def arrays_only(labels: ColumnLike) -> float:
    shares = np.array([np.mean(labels == label) for label in set(labels)])
    return -np.sum(shares * np.log2(shares))


def two_classes_only(labels: ColumnLike) -> float:
    return entropy([label == labels[0] for label in labels])


def chance_of_agreeing(labels: ColumnLike) -> float:
    return np.sum(_shares(labels) ** 2)


def squares_the_sum(labels: ColumnLike) -> float:
    return 1 - np.sum(_shares(labels)) ** 2


def squares_the_counts(labels: ColumnLike) -> float:
    return 1 - np.sum((_shares(labels) * len(labels)) ** 2)


def gini_of_two_classes(labels: ColumnLike) -> float:
    p = _shares(labels)[0]
    return 2 * p * (1 - p)


def always_pure(p: float) -> float:
    return 0.0


def negative(p: float) -> float:
    return -binary_entropy(p)


def in_base_ten(p: float) -> float:
    return binary_entropy(p) * np.log10(2)


def _over_the_classes(labels: ColumnLike) -> Floats:
    counts = np.unique(labels, return_counts=True)[1]
    return counts / len(counts)


def entropy_over_the_classes(labels: ColumnLike) -> float:
    return -np.sum(_over_the_classes(labels) * np.log2(_over_the_classes(labels)))


def gini_over_the_classes(labels: ColumnLike) -> float:
    return 1 - np.sum(_over_the_classes(labels) ** 2)

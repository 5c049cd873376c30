"""Worked solutions to lesson 1. `exercise.solution()` shows them to the student."""

import numpy as np

from dtutils.tables.arrays import ColumnLike


def my_walk(pet: dict[str, str]) -> str:
    """The tree's prediction for one pet: "cat" or "dog"."""
    # The root's answer decides which question comes next.
    if pet["ear_shape"] == "pointy":
        return "cat" if pet["face_shape"] == "round" else "dog"
    # Only pets with floppy ears get this far. Each return is a leaf, and ends the walk.
    return "cat" if pet["whiskers"] == "present" else "dog"


def my_binary_entropy(p: float) -> float:
    """The entropy, in bits, of two classes with shares p and 1 - p."""
    # In a pure node one share is 0, and log2(0) does not exist. The whole term counts as 0.
    if p == 0 or p == 1:
        return 0.0
    return float(-p * np.log2(p) - (1 - p) * np.log2(1 - p))


def my_entropy(labels: ColumnLike) -> float:
    """The entropy of the labels, in bits."""
    # np.unique counts only the classes that occur, so no share is 0 and log2(0) never comes up.
    _, counts = np.unique(labels, return_counts=True)
    shares = counts / counts.sum()
    # Each class adds its share times its surprise, log2(1 / share).
    return float(np.sum(shares * np.log2(1 / shares)))


def my_gini(labels: ColumnLike) -> float:
    """The Gini impurity of the labels."""
    _, counts = np.unique(labels, return_counts=True)
    shares = counts / counts.sum()
    # A share squared is the chance that two draws both give that class.
    same_class = np.sum(shares**2)
    return float(1 - same_class)

"""Wrong answers that the out-of-bag exercise recognises."""

from typing import Any

import numpy as np

from dtutils.course.lesson06 import solutions

Said = list[list[Any]]
Bags = list[list[int]]


def verdicts(predictions: Said, bags: Bags, y: list[Any], *, in_bag: set[bool]) -> list[bool]:
    """For each row that gets a vote, whether it is right. `in_bag` says which trees may vote."""
    trees = list(zip(predictions, bags, strict=True))
    votes = [[said[i] for said, bag in trees if (i in bag) in in_bag] for i in range(len(y))]
    return [solutions.my_vote(v) == label for v, label in zip(votes, y, strict=True) if v]


def tree_by_tree(predictions: Said, bags: Bags, y: list[Any]) -> float:
    trees = zip(predictions, bags, strict=True)
    scores = [verdicts([said], [bag], y, in_bag={False}) for said, bag in trees]
    return float(np.mean([np.mean(score) for score in scores if score]))


def votes_on_nothing(predictions: Said, bags: Bags, y: list[Any]) -> float:
    trees = list(zip(predictions, bags, strict=True))
    votes = [[said[i] for said, bag in trees if i not in bag] for i in range(len(y))]
    return float(
        np.mean([solutions.my_vote(v) == label for v, label in zip(votes, y, strict=True)])
    )

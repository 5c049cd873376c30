"""The codes on which both growers must agree."""

from enum import IntEnum

# An ensemble groups at most this many categories: a longer list mostly memorises noise.
MOST_IN_A_GROUP = 32

LEAF = -1  # the `feature` and `first_child` of a node that asks nothing
EVERY_BRANCH = -1  # the `blank_branch` of a multiway node: a blank is shared out


class Stop(IntEnum):
    """Why a node is a leaf. Saved models hold these numbers, so they never change."""

    NOT_A_LEAF = 0
    PURE = 1
    MAX_DEPTH = 2
    MIN_GAIN = 3
    MIN_SAMPLES_SPLIT = 4
    NO_QUESTION = 5
    EMPTY = 6
    SLIVER = 7
    PRUNED = 8
    UNKNOWN = 9
    MAX_LEAF_NODES = 10

"""The codes and tolerances on which both growers must agree."""

from enum import IntEnum

# Two numbers this close, relative to their scale, differ by rounding alone and so are a tie.
TOLERANCE = 1e-9
SHARE_NOISE = 1e-13  # rounding in an impurity of class shares, however pure the node
COST_NOISE = 1e-12  # rounding in a difference of two boosting costs, relative to them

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

"""The kinds of problem, and how a seed becomes one."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from numbers import Integral

from dtutils.course.problems import bagging, boosting, categories, quantities, trees
from dtutils.course.problems.dice import Dice
from dtutils.course.problems.exercise import Problem
from dtutils.course.problems.question import Question, Unfair
from dtutils.course.problems.stories import STORIES, Story
from dtutils.language import current_language

KINDS: dict[str, Callable[[Dice, Story], Question]] = {
    "entropy": categories.entropy,
    "root": categories.root,
    "root_gain_ratio": partial(categories.root, criterion="gain_ratio"),
    "root_gini": partial(categories.root, criterion="gini"),
    "id3": trees.id3,
    "threshold": quantities.threshold,
    "blanks": categories.blanks,
    "regression": quantities.regression,
    "pruning": trees.pruning,
    "out_of_bag": bagging.out_of_bag,
    "adaboost": boosting.adaboost,
    "xgboost": boosting.xgboost,
}


def problem(kind: str, seed: int = 1) -> Problem:
    """A fresh problem to work by hand. In a notebook, this also shows it.

    No tie or rounding decides its answer, and every seed takes about the same work. A seed gives
    the same problem on every machine, in every release and in either language.

    Parameters
    ----------
    kind : str
        "entropy", "root", "id3", "threshold", "blanks", "regression", "pruning", "out_of_bag",
        "adaboost" or "xgboost". "root" goes by information gain; "root_gain_ratio" and
        "root_gini" go by the other two criteria.
    seed : int, default 1

    Returns
    -------
    Problem
        It has `check(answer)`, `hint()` and `solution()`, as an exercise has, and its rows in
        `table`. It does not count towards `progress`.

    Examples
    --------
    >>> import dtutils as dt
    >>> practice = problem("entropy", seed=1)
    >>> first, last = practice.table.columns
    >>> practice.check([dt.entropy(practice.table[name]) for name in (last, first)]).passed
    True
    """
    made = draw(kind, seed)
    made.card().show()
    return made


def draw(kind: str, seed: int) -> Problem:
    if not isinstance(kind, str) or kind not in KINDS:
        raise ValueError(f"There is no kind of problem {kind!r}. Choose from: {', '.join(KINDS)}.")
    if not isinstance(seed, Integral) or isinstance(seed, bool):
        raise TypeError(f"seed must be a whole number, such as 1; got {seed!r}.")
    dice = Dice(f"{kind}/{int(seed)}")
    story = dice.pick(STORIES)
    question = _first_fair(KINDS[kind], dice, story())
    return Problem(
        id=f"{kind}/{seed}",
        title=question.title,
        task="",
        hints=question.hints,
        question=question,
        story=story,
        language=current_language(),
        call=f'dt.course.problem("{kind}", {seed})',
    )


def _first_fair(kind: Callable[[Dice, Story], Question], dice: Dice, story: Story) -> Question:
    while True:
        with suppress(Unfair):
            return kind(dice, story)

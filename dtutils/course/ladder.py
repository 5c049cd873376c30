"""Let later exercises build on the functions that a student wrote for earlier ones."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from dtutils.course.catalogue import _find
from dtutils.course.checking.cards import GREEN, GREY, ORANGE, Card
from dtutils.course.folder import carrying, results
from dtutils.course.folder.location import current_folder
from dtutils.language import sentences, tr

Function = Callable[..., Any]


def yours_or_ours(id: str, function: Any = None) -> Function:
    """Give back your function if it passes its exercise, and the course's solution if not.

    Later exercises build on earlier ones. This lets you skip one and still do the next.
    In a notebook it says which of the two you have, and why. It does not change your progress.

    Parameters
    ----------
    id : str
        A code exercise, such as "01/entropy".
    function : callable, optional
        Your answer to it. If you give none, or an empty stub, this is the last function of yours
        that passed, in any notebook of your folder.

    Examples
    --------
    >>> entropy = yours_or_ours("01/entropy")
    >>> float(entropy(["cat", "dog"]))
    1.0
    """
    if not callable(_find(id).correct_answer):
        raise ValueError(f"The answer to {id!r} is not a function, so nothing can build on it.")
    chosen, card = _choose(id, function)
    card.show()
    carrying.note_rung(id, chosen)
    return chosen


def _choose(id: str, function: Any) -> tuple[Function, Card]:
    rung = _find(id)
    ours, result = rung.correct_answer, rung.verdict(function)
    name = ours.__name__
    if result.passed:
        return function, Card("", tr("Building on your own `{name}`.", name=name), colour=GREEN)
    if result.status != "not attempted":
        prose = tr(
            "Your `{name}` does not pass {id} yet, so the course's version stands in.",
            name=name,
            id=id,
        )
        return ours, Card("", sentences(prose, result.prose), result.verbatim, colour=ORANGE)

    saved = results.saved_functions()
    if id in saved:
        return _from_folder(id, saved)
    if function is None and current_folder() is None and id in results.PASSED:
        return _choose(id, results.PASSED[id])
    if function is None:
        prose = tr(
            "No `{name}` of yours has passed {id} yet, so the course's version stands in.",
            name=name,
            id=id,
        )
    else:
        prose = tr(
            "Your `{name}` is not written yet, so the course's version stands in.", name=name
        )
    return ours, Card("", prose, colour=GREY)


def _from_folder(id: str, saved: Mapping[str, Any]) -> tuple[Function, Card]:
    """A saved function is checked again, since the exercise or what it builds on may differ."""
    rung = _find(id)
    name = rung.correct_answer.__name__
    others = {other: packed for other, packed in saved.items() if other != id}  # ends any circle
    try:
        function = carrying.unpack(id, saved[id], partial(_built_on, others))
    except Exception as error:  # it is the student's code, and may raise anything
        evidence = f"{type(error).__name__}: {error}"
    else:
        if result := rung.verdict(function):
            prose = tr("Building on your own `{name}`, as it last passed {id}.", name=name, id=id)
            return function, Card("", prose, colour=GREEN)
        evidence = result.verbatim
    prose = tr(
        "Your saved `{name}` does not pass {id} here, so the course's version stands in. "
        "Go back to that exercise and check your function again.",
        name=name,
        id=id,
    )
    return rung.correct_answer, Card("", prose, evidence, colour=ORANGE)


def _built_on(saved: Mapping[str, Any], id: str) -> Function:
    if id not in saved:
        return _find(id).correct_answer
    function, card = _from_folder(id, saved)
    if card.colour == ORANGE:
        card.show()
    return function

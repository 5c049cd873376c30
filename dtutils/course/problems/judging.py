"""Read a student's answer to a problem, and name what is wrong with it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dtutils.course.checking.comparing import contents
from dtutils.course.checking.paper_exercises import _numbers, _typed
from dtutils.course.problems.question import Part
from dtutils.language import tr


def items_of(answer: Any, parts: Sequence[Part]) -> list[Any]:
    """The answer to each part, from a list or from text such as "sky, 0.25"."""
    if isinstance(answer, str) and len(parts) > 1:
        text = _typed(answer).strip("[]() ")
        return re.split(r"[,;]?\s+|;" if re.search(r"[\s;]", text) else ",", text)
    answer = contents(answer)
    return answer if isinstance(answer, list) else [answer]


def respelt(answer: Any, spellings: Mapping[str, str]) -> Any:
    """The answer in the table's own words, whatever their language, case or width."""
    if isinstance(answer, dict):
        return {respelt(key, spellings): respelt(item, spellings) for key, item in answer.items()}
    if isinstance(answer, str):
        return spellings.get(_typed(answer).strip("\"'“”").casefold(), answer)
    return answer


def complaint(part: Part, given: Any) -> str | None:
    """What is wrong with the answer to one part, or None if it is right."""
    if isinstance(part.value, dict):
        return _about_tree(given, part.value, [])
    if isinstance(part.value, str):
        return _about_name(part, given)
    numbers = _numbers(given)
    if len(numbers) != 1:
        return tr("This should be a number, such as `0.25`.")
    distance = abs(numbers[0] - part.value)
    if distance <= part.tolerance:
        return None
    for wrong, message in [*part.slips, *part.other_slips]:
        if abs(numbers[0] - wrong) <= part.tolerance:
            return message
    if distance <= 3 * part.tolerance:
        return tr("Close, but not right. Look for a slip, and round only at the end.")
    return tr("That is not it. Write out each step.")


def _about_name(part: Part, given: Any) -> str | None:
    if not isinstance(given, str) or given not in part.options:
        return tr(
            "This should be one of these names, in quotes: {names}.", names=_quoted(part.options)
        )
    if given == part.value:
        return None
    return dict(part.other_slips).get(given, tr("Another column scores better. Score them all."))


def _about_tree(given: Any, tree: Any, path: list[str]) -> str | None:
    """The first fault from the top down, since all below it follows from it."""
    if given == tree:
        return None
    where = ", ".join(path)
    if not isinstance(tree, dict):
        if isinstance(given, dict):
            return tr(
                "The rows with {path} all have one class, so that node is a leaf.", path=where
            )
        return tr("Look again at the class of the rows with {path}.", path=where)
    if path and not isinstance(given, dict):
        return tr(
            "The rows with {path} are still mixed, so that node needs a question.", path=where
        )
    if not (
        isinstance(given, dict) and len(given) == 1 and isinstance(next(iter(given.values())), dict)
    ):
        return tr("Write a node as a dict with one key, its column, that holds a dict of branches.")
    ((column, branches),) = tree.items()
    if column not in given:
        if not path:
            return tr("Another column has a higher gain at the root.")
        return tr("Among the rows with {path}, another column has a higher gain.", path=where)
    if set(given[column]) != set(branches):
        return tr(
            "“{column}” needs these branches: {names}.", column=column, names=_quoted(branches)
        )
    faults = (
        _about_tree(given[column][value], below, [*path, f"{column} = {value}"])
        for value, below in branches.items()
    )
    return next(filter(None, faults))


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'`"{name}"`' for name in names)

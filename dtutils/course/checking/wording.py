"""What to say about a call that went wrong in no known way."""

import math
from typing import Any

from dtutils.course.checking.comparing import is_number, same, shape_of
from dtutils.course.checking.running import Outcome
from dtutils.course.checking.watchdog import Endless, TooBig, TooDeep
from dtutils.language import sentences, tr


def about_error(outcome: Outcome) -> str:
    advice = _about(outcome.error)
    if outcome.swallowed:
        warning = tr(
            "Your `except` catches everything, even the stop button, and so it hides "
            "errors. Name the error that you expect, as in `except ValueError:`."
        )
        return sentences(advice, warning)
    return advice


def _about(error: BaseException | None) -> str:
    if isinstance(error, RecursionError | TooDeep):
        return tr(
            "The recursion never ends on this input. Check that a stopping rule returns "
            "before the function calls itself, and that each call gets a smaller problem."
        )
    if isinstance(error, Endless):
        return tr(
            "Your function ran for so long on this input that the check stopped it. Look "
            "for a loop whose condition never becomes false."
        )
    if isinstance(error, TooBig | MemoryError):
        return tr(
            "Your function took so much memory on this input that it was stopped. Look for "
            "a list or an array that keeps growing, or one that is far too large."
        )
    if isinstance(error, SystemExit):
        return tr("Your function asks Python to exit. Use `return` to leave a function.")
    if isinstance(error, UnboundLocalError):
        return tr(
            "Your function reads one of its variables before giving it a value. Follow "
            "this input through the function, and see where the variable is first set."
        )
    if isinstance(error, NameError):
        return tr(
            "Your function uses a name that has no value yet. Check its spelling, and that "
            "you have run the cells above, with any `import` that it needs."
        )
    if isinstance(error, TypeError) and ("bitwise_xor" in str(error) or "for ^" in str(error)):
        return tr("In Python, `^` is not a power. Write `p**2` for a square.")
    return tr("Your function stopped with an error on this input.")


def about_none(outcome: Outcome) -> str:
    if outcome.printed:
        return tr("Your function prints, but returns `None`. Hand the answer back with `return`.")
    return tr("Your function returns `None` on this input. Does every path end in a `return`?")


def about_value(got: Any, expected: Any) -> str:
    if shape_of(got) != shape_of(expected):
        return tr(
            "The answer should be {expected}, but yours is {got}.",
            expected=shape_of(expected),
            got=shape_of(got),
        )
    if is_number(expected) and isinstance(got, str):
        return tr("Your function returns text. Return the number itself.")
    if is_number(got) and math.isnan(got):
        return tr("Your function returns NaN (not a number). Look for 0 / 0, or 0 times log 0.")
    if same(got, expected, 5e-3):
        return tr("Very close. If you round, or add a small number for safety, leave that out.")
    return tr("Your function gives a different answer on this input.")

"""A problem as a student meets it in a notebook."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dtutils.course.checking.cards import Card
from dtutils.course.checking.comparing import brief
from dtutils.course.checking.exercise_base import Exercise, Result
from dtutils.course.checking.notebook import variable_of
from dtutils.course.problems.judging import complaint, items_of, respelt
from dtutils.course.problems.question import Question, shown
from dtutils.course.problems.stories import Story
from dtutils.inspection.writing import Paragraphs, Text, joined, table
from dtutils.language import LANGUAGES, speaking, tr


class WrittenCard(Card):
    """A card whose tables and formulas also read well as plain text."""

    def __init__(self, heading: str, paragraphs: Paragraphs) -> None:
        self.text = joined("\n\n", paragraphs)
        super().__init__(heading, self.text.markdown)

    def __repr__(self) -> str:
        return f"{self.heading}\n\n{self.text.plain}"


@dataclass(kw_only=True, eq=False, repr=False)
class Problem(Exercise):
    """An exercise with a table of its own, worded in the language in which it was made."""

    question: Question
    story: Callable[[], Story]
    language: str
    call: str  # that makes it again

    @property
    def table(self) -> pd.DataFrame:
        """The rows, numbered from 1, with the target last. A copy: change it freely."""
        return self.question.table.copy()

    @property
    def correct_answer(self) -> Any:
        values = [part.value for part in self.question.parts]
        return values if len(values) > 1 else values[0]

    def check(self, answer: Any = ...) -> Result:
        """Judge an answer and show the verdict. Practice does not count towards `progress`."""
        return self.verdict(answer).show()

    def card(self) -> Card:
        with speaking(self.language):
            parts, name = self.question.parts, self._variable()
            asked = "\n".join(f"{n}. {part.label}" for n, part in enumerate(parts, 1))
            footer = tr(
                "Stuck? Run `{name}.hint()` in a new cell for one hint at a time, or "
                "`{name}.solution()` for the working. `{name}.table` holds the rows.",
                name=name,
            )
            paragraphs = [self.story().setting, written_table(self.table), *self.question.task]
            paragraphs += [self._form(), *([asked] if len(parts) > 1 else []), footer]
            heading = tr("Practice {id} · {title}", id=self.id, title=self.title)
            return WrittenCard(heading, paragraphs)

    def _form(self) -> str:
        parts = self.question.parts
        if len(parts) == 1:
            no, yes = self.story().classes
            form = f'{{"A": {{"a1": "{yes}", "a2": {{"B": {{"b1": "{no}", "b2": "{yes}"}}}}}}}}'
            return tr("Answer with nested dicts, such as `{form}` for columns A and B.", form=form)
        form = ", ".join('"..."' if part.options else "..." for part in parts)
        if all(isinstance(part.value, int) for part in parts):
            return tr("Answer with a list, `[{form}]`, in this order.", form=form)
        return tr(
            "Answer with a list, `[{form}]`, in this order. Round to three decimals.", form=form
        )

    def _variable(self) -> str:
        self._known_as = variable_of(self) or self._known_as
        return self._known_as or self.call

    def _judge(self, answer: Any) -> Result:
        parts = self.question.parts
        items, evidence = items_of(answer, parts), tr("got: {value}", value=brief(answer))
        if len(items) != len(parts):
            return Result("failed", self._form(), evidence)
        spellings, lines, statuses = self._spellings(), [], set()
        for number, (part, item) in enumerate(zip(parts, items, strict=True), 1):
            if item is ... or (isinstance(item, str) and item in ("", "...")):
                status, remark = "not attempted", tr("Not answered yet.")
            elif fault := complaint(part, respelt(item, spellings)):
                status, remark = "failed", fault
            else:
                status, remark = "passed", tr("Right.")
            statuses.add(status)
            lines.append(f"{number}. {part.label} — {remark}" if len(parts) > 1 else remark)
        if statuses == {"passed"}:
            return Result("passed", tr("All of it is right. Change the seed for another one."))
        if "failed" in statuses:
            return Result("failed", "\n" + "\n".join(lines), evidence)
        return Result("not attempted", "\n" + "\n".join(lines))

    def _spellings(self) -> dict[str, str]:
        with speaking(self.language):
            own = self.story().vocabulary()
        spellings: dict[str, str] = {}
        for language in LANGUAGES:
            with speaking(language):
                spellings |= zip(self.story().vocabulary(), own, strict=True)
        return spellings

    def _worked_solution(self) -> Card:
        with speaking(self.language):
            values = [_as_typed(part.value) for part in self.question.parts]
            typed = f"[{', '.join(values)}]" if len(values) > 1 else values[0]
            last = tr("The answer is `{answer}`.", answer=typed)
            heading = tr("Solution to practice {id}", id=self.id)
            return WrittenCard(heading, [*self.question.working(), last])


def _as_typed(value: Any) -> str:
    if isinstance(value, str | dict):
        return repr(value).replace("'", '"')
    return shown(value).replace("−", "-")


def written_table(data: pd.DataFrame) -> Text:
    rows = [["—" if pd.isna(cell) else str(cell) for cell in row] for row in data.itertuples()]
    return table([str(data.index.name), *data.columns], rows)

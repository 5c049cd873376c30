"""What a tree's picture says in each box and on each edge."""

from dataclasses import replace

import numpy as np

from dtutils.language import later, tr, tr_as, tr_count
from dtutils.plots import style
from dtutils.plots.drawing import Block, Box, Drawing, boxed, flow, label, stack
from dtutils.plots.text import digits_to_tell_apart, number, text_width, wrap
from dtutils.plots.tree.outline import Shown, leaves_below
from dtutils.tables import category_text
from dtutils.tables.arrays import Floats
from dtutils.tree.conditions import Condition
from dtutils.tree.structure import BOOSTING, Node, Tree, likeliest
from dtutils.tree.text import COUNTED_CLASSES, answer_words, class_counts, is_weighted

HEADING, DETAIL, ANSWER = 9.0, 7.5, 8.0  # font sizes
HEADING_WIDTH, ANSWER_WIDTH = 104.0, 84.0
BAR_HEIGHT = 5.0
IMPURITY_NAMES = {
    "gini": later("Gini"),
    "gain_ratio": later("entropy"),
    "log_loss": later("entropy"),
}
IMPURITY_NAMES |= dict.fromkeys(["squared_error", "friedman_mse"], later("variance"))


class Cards:
    """Makes the boxes of one tree."""

    def __init__(self, tree: Tree, names: list[str], *, details: bool, stop_reasons: bool) -> None:
        self.tree, self.names = tree, names
        self.details, self.stop_reasons = details, stop_reasons
        self.boosting = tree.criterion == BOOSTING
        self.leaves = leaves_below(tree)
        values = tree.value[tree.n_children == 0, 0]
        self.low, self.high = float(values.min()), float(values.max())
        self.digits = digits_to_tell_apart(self.low, self.high)

    def card(self, box: Shown, chart: Drawing, *, wide: bool, row_note: str | None) -> Drawing:
        """One box. `wide` puts two facts on a line; `row_note` is None off the row's path."""
        node = box.node
        if box.is_summary:
            heading, facts = (
                tr("{n:,} more\nbranches", n=len(box.nodes)),
                self._summary_facts(box.nodes),
            )
        else:
            heading, facts = self._heading(node), self._facts(node)
        title = label(heading, HEADING, bold=True)
        if row_note:
            title = stack([title, label(row_note, DETAIL, bold=True)], gap=1)
        if wide or chart.height:
            facts = _paired(facts)
        details = [label(fact, DETAIL, style.MUTED) for fact in facts]
        body = stack([*details, *(label(note, DETAIL, style.ACCENT) for note in self._notes(box))])
        bar = Drawing()
        if self.tree.classes is not None and not chart.height:
            weights = [each.weight for each in box.nodes]
            if sum(weights) > 0:
                shares = np.average([each.value for each in box.nodes], axis=0, weights=weights)
                bar = mix_bar(shares, max(title.width, body.width, 36))

        color = self.color(node) if node.is_leaf and not box.is_summary else None
        frame = Box(40, 0, "white", style.GREY, 0.9, name=f"node {node.id}")
        if color is not None:
            frame = replace(frame, fill=style.tint(color, self._strength()), outline=color)
        if row_note is not None:
            frame = replace(frame, outline=style.INK, thickness=2.0)
        return boxed(stack([title, chart, bar, body], gap=2.5), frame, padding=(4, 4))

    def color(self, leaf: Node) -> str:
        if self.tree.classes is not None:
            return style.class_color(self.predicted(leaf.tree.value[leaf.id]))
        if self.boosting:
            largest = max(abs(self.low), abs(self.high)) or 1.0
            side = style.ORANGE if leaf.value > 0 else style.BLUE
            return style.tint(side, 0.25 + 0.75 * abs(float(leaf.value)) / largest)
        place = (float(leaf.value) - self.low) / (self.high - self.low or 1.0)
        return style.tint(style.SEQUENTIAL(0.2 + 0.8 * place)[:3], 1)

    def predicted(self, shares: Floats) -> int:
        return int(likeliest(shares, self.tree.tie_class))

    def _class_name(self, node: Node) -> str:
        return self.names[self.predicted(self.tree.value[node.id])]

    def _strength(self) -> float:
        return 0.16 if self.tree.classes is not None else 0.25

    def _heading(self, node: Node) -> str:
        if not node.is_leaf:
            return wrap(
                tr("{feature}?", feature=node.feature), HEADING_WIDTH, HEADING, lines=3, bold=True
            )
        if self.tree.classes is not None:
            return wrap(self._class_name(node), 80, HEADING, lines=3, bold=True)
        sign = "+" if self.boosting and node.value > 0 else ""
        return sign + number(float(node.value), self.digits)

    def _facts(self, node: Node) -> list[str]:
        facts = [tr_count("{n:,} row", "{n:,} rows", node.n_rows)] if self.tree.n_rows[0] else []
        if not self.details:
            return facts
        if self.boosting:
            facts.append(tr("cover {cover}", cover=number(node.weight)))
        elif node.weight > 0:
            if self.tree.classes is not None:
                facts += self._mix(node)
            elif not node.is_leaf:
                mean = number(float(node.value), self.digits)
                facts.append(
                    tr("weighted mean {mean}", mean=mean)
                    if is_weighted(node)
                    else tr("mean {mean}", mean=mean)
                )
            elif is_weighted(node):
                facts.append(tr("weighted"))
            name = tr(IMPURITY_NAMES.get(self.tree.criterion, self.tree.criterion))
            name = tr_as("impurity", "error") if self.tree.criterion == "error" else name
            facts.append(f"{wrap(name, 70, DETAIL, lines=1)} {number(node.impurity)}")
        return facts if node.is_leaf else [*facts, tr("gain {gain}", gain=number(node.gain))]

    def _summary_facts(self, nodes: list[Node]) -> list[str]:
        return [tr_count("{n:,} row", "{n:,} rows", sum(node.n_rows for node in nodes))]

    def _mix(self, node: Node) -> list[str]:
        """The rows of each class if they are known, and their shares if weights matter."""
        shares, weighted = self.tree.value[node.id], is_weighted(node)
        if len(shares) > COUNTED_CLASSES:
            share, name = _percent(shares.max()), wrap(self._class_name(node), 50, DETAIL, lines=1)
            return [
                tr("weighted {share} {name}", share=share, name=name)
                if weighted
                else tr("{share} are {name}", share=share, name=name)
            ]
        counts = class_counts(node)
        facts = [" + ".join(f"{count:,}" for count in counts)] if counts else []
        if weighted:
            percents = " + ".join(map(_percent, shares))
            facts.append(
                tr("weighted {percents}", percents=percents)
                if len(shares) == 2
                else tr("weighted\n{percents}", percents=percents)
            )
        return facts

    def _notes(self, box: Shown) -> list[str]:
        if box.is_cut:
            return [tr("… {n:,} leaves", n=self.leaves[box.node.id])]
        if self.stop_reasons and box.node.stop_reason and not box.is_summary:
            return [wrap(tr(box.node.stop_reason), 72, DETAIL, lines=3)]
        return []


def _percent(share: float) -> str:
    """Only a pure node may read 100%."""
    if 1e-9 < share < 0.005 or 0.995 <= share < 1 - 1e-9:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}"


def _paired(facts: list[str]) -> list[str]:
    lines = []
    for pair in (facts[k : k + 2] for k in range(0, len(facts), 2)):
        joined = " · ".join(pair)
        lines += [joined] if "\n" not in joined and text_width(joined, DETAIL) <= 120 else pair
    return lines


def mix_bar(shares: Floats, width: float) -> Drawing:
    bar = Drawing(width, BAR_HEIGHT)
    starts = np.cumsum(shares) - shares
    for k in shares.nonzero()[0].tolist():
        bar.add(width * starts[k], 0, Block(width * shares[k], BAR_HEIGHT, style.class_color(k)))
    return bar


def answer_text(condition: Condition) -> str:
    """An edge's answer, short enough to draw. A threshold is never cut."""
    if condition.threshold is not None:
        sign = condition.operator.replace("<=", "≤").replace(">=", "≥")
        text = f"{sign} {repr(float(condition.threshold)).removesuffix('.0')}"
    elif condition.operator in ("in", "not in") and len(condition.categories) == 1:
        sign = "=" if condition.operator == "in" else "≠"
        text = wrap(
            f"{sign} {category_text(condition.categories[0])}", ANSWER_WIDTH, ANSWER, lines=3
        )
    elif condition.operator in ("in", "not in"):
        text = _category_set(condition)
    else:
        text = wrap(
            answer_words(replace(condition, or_missing=False)), ANSWER_WIDTH, ANSWER, lines=3
        )
    return tr("{text}\nor missing", text=text) if condition.or_missing else text


def _category_set(condition: Condition) -> str:
    """As many whole names as fit on four lines, and a count of the others."""
    names = [
        wrap(category_text(c), ANSWER_WIDTH, ANSWER, lines=1) for c in condition.categories[:12]
    ]
    opening = (
        later("in {categories}") if condition.operator == "in" else later("not in {categories}")
    )
    for shown in range(len(names), 0, -1):
        others = len(condition.categories) - shown
        words = [f"{name}," for name in names[:shown]]
        words = (
            [*words, tr("+{others:,} more", others=others)] if others else [*words[:-1], names[-1]]
        )
        words[0] = tr(opening, categories="{" + words[0])
        words[-1] += "}"
        lines = words[:1]
        for word in words[1:]:
            if text_width(f"{lines[-1]} {word}", ANSWER) <= ANSWER_WIDTH:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        if len(lines) <= 4:
            break
    return "\n".join(lines)


def answer_tag(box: Shown, *, marked: bool) -> Drawing:
    """The label on the edge that leads to `box`."""
    if box.node.condition is None:
        return Drawing()
    text = tr_as("branches", "others") if box.is_summary else answer_text(box.node.condition)
    frame = Box(0, 0, style.INK if marked else "white", style.INK if marked else style.FAINT, 0.8)
    return boxed(label(text, ANSWER, "white" if marked else style.INK), frame, padding=(2.5, 1.5))


def class_key(classes: list[str], width: float) -> Drawing:
    """Which colour is which class, in the order of a box's counts."""
    entries = []
    for k, name in enumerate(classes[:20]):
        text = label(wrap(name, 130, ANSWER, lines=1), ANSWER, align="left", on_baseline=True)
        entry = Drawing(text.width + 10, text.height)
        entry.add(0, 1.2, Block(7, 7, style.class_color(k)))
        entry.add(10, 0, text)
        entries.append(entry)
    if len(classes) > len(entries):
        entries.append(
            label(tr("and {n:,} more", n=len(classes) - len(entries)), ANSWER, on_baseline=True)
        )
    return flow(entries, width, gap=10)

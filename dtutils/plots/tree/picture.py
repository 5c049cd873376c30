"""Everything that goes into one tree's picture: boxes, edges, the key and the caption."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from dtutils.language import sentences, tr, tr_as, tr_count
from dtutils.plots import style
from dtutils.plots.drawing import Box, Drawing, boxed, label, stack
from dtutils.plots.inputs import read_target
from dtutils.plots.text import counted, number, wrap
from dtutils.plots.tree.cards import ANSWER, DETAIL, Cards, answer_tag, class_key
from dtutils.plots.tree.diagram import Branch, diagram
from dtutils.plots.tree.distributions import Sample, distribution
from dtutils.plots.tree.outline import Shown, outline
from dtutils.tables import category_text
from dtutils.tables.arrays import ColumnLike, Floats
from dtutils.tree.routing import predict_values, visits
from dtutils.tree.structure import BOOSTING, Node, Tree
from dtutils.tree.text import is_weighted

Direction = Literal["auto", "down", "right"]

LEGIBLE = 0.72  # a tree that would shrink further than this is turned on its side
SCREEN = (72 * style.WIDTH, 72 * style.HEIGHT - 27)  # points, below a title
SMALLEST_ZOOM = 0.87  # a tree too tall for the screen shrinks this far, and then must be scrolled
EDGE, FADED_EDGE, PATH_EDGE = "#c3cad1", "#dfe3e7", "#52606d"


class TreePicture:
    """One tree's picture, ready to be laid out to any depth."""

    def __init__(
        self,
        tree: Tree,
        classes: list[Any] | None,
        class_names: Sequence[object] | None,
        *,
        details: bool,
        stop_reasons: bool,
    ) -> None:
        self.tree, self.classes = tree, classes
        self.names = [
            category_text(name) for name in (classes or [] if class_names is None else class_names)
        ]
        if len(self.names) != len(classes or []):
            raise ValueError(
                f"class_names has {counted(len(self.names), 'name')}, but the model has "
                f"{counted(len(classes or []), 'class', 'classes')}. Give one for each of classes_."
            )
        self.cards = Cards(tree, self.names, details=details, stop_reasons=stop_reasons)
        self.exact: set[int] = set()  # nodes where a shortened threshold would belie the row's path
        self.row: Floats | None = None
        self.path: dict[int, float] = {}  # the row's share at each node it reaches
        self.samples: dict[int, Sample] = {}
        self.charts_classes = False
        self.remarks: list[str] = []  # on the tree's place in its ensemble
        self.squeezed = False  # whether it is cut only because the caller's axes are small

    def highlight(self, rows: Floats) -> None:
        if len(rows) != 1:
            raise ValueError(f"row must be one row, such as X.iloc[0], but it has {len(rows)}.")
        self.row = rows[0]
        self.path = {node: float(shares[0]) for node, _, shares, _ in visits(self.tree, rows)}
        for node in (Node(self.tree, k) for k in self.path if self.tree.n_children[k]):
            if not _answers_alike(node, self._row_value(node), self._row_value(node)):
                self.exact.add(node.id)

    def chart(self, X: Floats, y: ColumnLike) -> None:
        classes, targets = (None, None) if y is None else read_target(y, len(X), self.classes)
        self.charts_classes = classes is not None
        span = (0.0, 1.0) if targets is None else (targets.min(), targets.max())
        for node, rows, shares, _ in visits(self.tree, X):
            if self.tree.n_children[node]:
                column = Sample(X[:, self.tree.feature[node]], np.ones(0), classes, targets, span)
                self.samples[node] = column.where(rows, shares)

    def title(self) -> str:
        tree = self.tree
        if self.row is None:
            return tr_count(
                "A tree of depth {depth:,} with {n:,} leaf",
                "A tree of depth {depth:,} with {n:,} leaves",
                tree.n_leaves,
                depth=tree.depth,
            )
        value = predict_values(tree, self.row[None])[0]
        if tree.criterion == BOOSTING:
            return tr("This tree adds {value} to the row's score", value=number(value[0]))
        if tree.classes is None:
            return tr(
                "For this row the tree predicts {value}", value=number(value[0], self.cards.digits)
            )
        name = self.names[self.cards.predicted(value)]
        return tr("For this row the tree predicts {name}", name=name)

    def drawing(
        self, depth: int, follow: bool, direction: Direction, space: tuple[float, float]
    ) -> Drawing:
        boxes = outline(self.tree, depth, self.path, follow=follow, exact=self.exact)
        choices = [(True, False)] if direction != "right" else []
        choices += [(False, False), (False, True)] if direction != "down" else []
        best = None
        for down, tabs in choices:  # the most familiar first; a later one must be clearly larger
            drawing = self._laid_out(boxes, depth, down=down, tabs=tabs)
            seen = (space[0], SCREEN[1]) if np.isinf(space[1]) else space
            if down and drawing.scale_to(seen) < SMALLEST_ZOOM:  # lower, wider boxes may help
                squat = self._laid_out(boxes, depth, down=True, tabs=False, wide=True)
                drawing = max(drawing, squat, key=lambda each: each.scale_to(seen))
            if best is None or drawing.scale_to(space) > 1.12 * best.scale_to(space):
                best = drawing
            if best.scale_to(space) >= LEGIBLE:
                break
        assert best is not None
        return best

    def _laid_out(
        self, boxes: list[Shown], depth: int, *, down: bool, tabs: bool, wide: bool = False
    ) -> Drawing:
        last = max(box.node.depth for box in boxes)
        branches = [
            self._branch(box, wide=wide or (not down and box.node.depth == last)) for box in boxes
        ]
        body = diagram(branches, down=down, tabs=tabs)
        width = max(body.width, 290 if self.tree.criterion == BOOSTING else 240)
        key = Drawing()
        if self.classes is not None and (self.tree.classes is not None or self.charts_classes):
            key = class_key(self.names, width)
        notes = (wrap(note, width, ANSWER, lines=3) for note in self._notes(boxes, depth))
        caption = stack(label(note, ANSWER, style.MUTED) for note in notes)
        whole = stack([stack([key, caption], gap=3), body], gap=9)
        return boxed(whole, Box(0, 0, "none", "none", 0), padding=(4, 4))

    def _branch(self, box: Shown, *, wide: bool) -> Branch:
        node = box.node
        marked = any(each.id in self.path for each in box.nodes)
        value, note, chart = np.nan, "" if marked else None, Drawing()
        if marked and box.children:
            value = self._row_value(node)
            note = wrap(
                tr("this row: {value}", value=self._row_answer(node)), 100, DETAIL, bold=True
            )
        if box.children and node.id in self.samples:
            chart = distribution(node, self.samples[node.id], value)

        # A multiway tree counts a blank row in every branch, so there only weights add up.
        counts_add_up = self.tree.n_rows[0] == self.tree.n_rows[self.tree.n_children == 0].sum() > 0
        sizes = self.tree.n_rows if counts_add_up else self.tree.weight
        return Branch(
            card=self.cards.card(box, chart, wide=wide, row_note=note),
            answer=answer_tag(box, marked=marked),
            share=float(sum(sizes[each.id] for each in box.nodes) / (sizes[0] or 1)),
            color=PATH_EDGE if marked else FADED_EDGE if self.path else EDGE,
            depth=node.depth,
            children=box.children,
            name=f"edge {node.id}",
        )

    def _row_value(self, node: Node) -> float:
        assert self.row is not None
        return float(self.row[self.tree.feature[node.id]])

    def _row_answer(self, node: Node) -> str:
        assert node.column is not None
        value, categories = self._row_value(node), node.column.categories
        if np.isnan(value):
            return tr_as("cell", "missing")
        if categories is not None:
            return category_text(categories[int(value)]) if value >= 0 else tr_as("cell", "unseen")
        short = f"{value:.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.5g}"
        return short if _answers_alike(node, value, float(short)) else repr(value)

    def _notes(self, boxes: list[Shown], depth: int) -> list[str]:
        notes = list(self.remarks)
        if any(is_weighted(box.node) for box in boxes):
            notes.append(tr("Rows count unequally, so impurities are weighted too."))
        if self.tree.criterion == BOOSTING:
            notes.append(tr("Each leaf shows what it adds: its weight times the learning rate."))
            if self.cards.details:
                notes.append(tr("Cover is the sum of the rows' Hessians."))
        if any(box.is_cut for box in boxes):
            deeper = max(box.node.depth for box in boxes) > depth
            cut = tr("Cut at depth {depth}.", depth=depth)
            if self.squeezed:
                cut = tr("Cut at depth {depth} to fit these axes.", depth=depth)
            elif deeper:
                cut = tr("Cut at depth {depth}, except along the row's path.", depth=depth)
            tree = self.tree
            whole = tr(
                "The whole tree has depth {depth:,} and {n_leaves:,} leaves.",
                depth=tree.depth,
                n_leaves=tree.n_leaves,
            )
            notes.append(sentences(cut, whole))
        return notes


def _answers_alike(node: Node, value: float, shown: float) -> bool:
    """Whether `shown`, against the shortened threshold, answers as `value` really does."""
    answer = node.conditions(rounded=True)[0]
    if node.threshold is None or answer.threshold is None or np.isnan(value):
        return True
    first = shown <= answer.threshold if answer.operator == "<=" else shown < answer.threshold
    return first == (value <= node.threshold)

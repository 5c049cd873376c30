"""Problems about a whole tree: growing one by ID3, and pruning one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from dtutils.course.problems import sums
from dtutils.course.problems.dice import Dice
from dtutils.course.problems.question import Part, Question, clear_winner, require
from dtutils.course.problems.stories import FEATURES, N_VALUES, Row, Story, draw_labels, draw_rows
from dtutils.estimators.trees import DecisionTreeClassifier
from dtutils.inspection import show_tree_work
from dtutils.inspection.writing import Paragraphs, preformatted, table
from dtutils.language import tr, tr_as


@dataclass(eq=False)
class Node:
    label: int = 0  # of most of its training rows
    feature: int = 0
    children: list["Node"] = field(default_factory=list)

    def predict(self, row: Row) -> int:
        return self.children[row[self.feature]].predict(row) if self.children else self.label

    def questions(self) -> list["Node"]:
        """The nodes that ask something, from the top down."""
        below = [node for child in self.children for node in child.questions()]
        return [self, *below] if self.children else []

    def n_leaves(self) -> int:
        return sum(child.n_leaves() for child in self.children) or 1

    def as_dict(self, story: Story) -> Any:
        if not self.children:
            return story.classes[self.label]
        below = zip(story.values(self.feature), self.children, strict=True)
        return {story.names[self.feature]: {value: child.as_dict(story) for value, child in below}}


def id3(dice: Dice, story: Story) -> Question:
    top, rows = dice.settle("root", FEATURES), draw_rows(dice, 12)
    # In each branch of the root, the labels follow one other feature.
    others = [dice.pick([f for f in FEATURES if f != top]) for _ in range(N_VALUES[top])]
    least = [dice.between(0, N_VALUES[f]) if top == 0 else dice.between(1, 2) for f in others]
    require(top != 0 or least == sorted(least, reverse=True))
    y = [int(row[others[row[top]]] >= least[row[top]]) for row in rows]
    require(4 <= sum(y) <= 8 and len(set(rows)) >= 9)
    tree = _grow(rows, y, list(FEATURES))
    require(tree.feature == top and len(tree.questions()) == 3)
    data = story.table(story.columns(rows, FEATURES), y)

    def working() -> Paragraphs:
        X, labels = data[story.names], data[story.label]
        model = DecisionTreeClassifier(branching="multiway").fit(X, labels)
        return list(show_tree_work(model, X, labels)._paragraphs)

    return Question(
        title=tr("A whole ID3 tree"),
        table=data,
        task=[
            tr(
                "Grow the ID3 tree that predicts “{label}”. Each node asks about the column with "
                "the highest information gain, and has a branch for each value. A pure node "
                "is a leaf.",
                label=story.label,
            )
        ],
        parts=[Part(tr("The tree"), tree.as_dict(story))],
        hints=[
            tr("Work out the gain of all three columns. The highest is the root."),
            tr("In each mixed branch, start again with only its rows and the other two columns."),
        ],
        working=working,
    )


def _grow(rows: Sequence[Row], y: Sequence[int], features: list[int]) -> Node:
    if len(set(y)) == 1:
        return Node(y[0])
    require(len(features) > 1 and len(rows) >= 3)
    splits = [sums.branches([row[f] for row in rows], y) for f in features]
    is_root = len(features) == len(FEATURES)
    best = clear_winner([sums.gain(parts) for parts in splits], 0.15 if is_root else 2)
    node = Node(feature=features[best])
    require(len(splits[best]) == N_VALUES[node.feature])  # books differ on an empty branch
    has_pure = [sums.n_mixed(parts) < len(parts) for parts in splits]
    require(not is_root or not has_pure[best] or sum(has_pure) > 1)
    rest = [f for f in features if f != node.feature]
    for value, labels in enumerate(splits[best]):
        node.children.append(_grow([r for r in rows if r[node.feature] == value], labels, rest))
    return node


def pruning(dice: Dice, story: Story) -> Question:
    tree, rows = _draw_tree(dice), draw_rows(dice, 12)
    y = draw_labels(dice, rows)
    letters = dict(zip(tree.questions(), "ABCD", strict=True))
    steps = list(_prune(tree, list(range(len(rows))), rows, y))
    # Books differ on a tie, so there is none.
    require(all(step.kept != step.cut for step in steps))
    cuts = [step.node for step in steps if step.cut > step.kept]
    require(len(cuts) == dice.settle("cuts", [1, 2]) and tree not in cuts)
    before, after = _n_right(tree, range(len(rows)), rows, y), steps[-1].kept
    require(before >= 5 and after < len(rows))
    n_leaves = _without(tree, cuts).n_leaves()

    def working() -> Paragraphs:
        header = [tr("node"), tr("validation rows"), tr("right if kept"), tr("right as a leaf")]
        lines = [
            [
                letters[step.node],
                ", ".join(str(i + 1) for i in step.reached),
                str(step.kept),
                str(step.cut),
                tr_as("pruning", "cut") if step.node in cuts else tr_as("pruning", "keep"),
            ]
            for step in steps
        ]
        right = [str(i + 1) for i, row in enumerate(rows) if tree.predict(row) == y[i]]
        return [
            tr("The full tree gets {n} rows right: {rows}.", n=before, rows=", ".join(right)),
            tr("Judge each node after those below it, with their cuts already made."),
            table([*header, tr("decision")], lines),
            preformatted("\n".join(_outline(_without(tree, cuts), story, {}))),
            tr("This tree has {leaves} leaves, and gets {n} rows right.", leaves=n_leaves, n=after),
        ]

    counted_wrong = tr("That is how many it gets wrong. Count those that it gets right.")
    return Question(
        title=tr("Pruning"),
        table=story.table(story.columns(rows, FEATURES), y),
        task=[
            tr(
                "These are validation rows. The tree below was grown on other rows, to predict "
                "“{label}”. Brackets give the class of most of a node's training rows.",
                label=story.label,
            ),
            preformatted("\n".join(_outline(tree, story, letters))),
            tr(
                "Post-prune it from the bottom up. Make a node a leaf only if more validation "
                "rows then come out right."
            ),
        ],
        parts=[
            Part(
                tr("The number of rows right before pruning"),
                before,
                [(12 - before, counted_wrong)],
            ),
            Part(
                tr("The number of leaves after pruning"),
                n_leaves,
                [
                    (tree.n_leaves(), tr("That is the full tree. At least one cut helps.")),
                    (
                        n_leaves - _n_new(tree, cuts),
                        tr("A node that is cut becomes a leaf itself."),
                    ),
                ],
            ),
            Part(
                tr("The number of rows right after pruning"), after, [(12 - after, counted_wrong)]
            ),
        ],
        hints=[
            tr("Send each row down the tree, and note which nodes it passes."),
            tr("Judge each node after those below it, with their cuts already made."),
        ],
        working=working,
        given={"tree": tree},
    )


def _draw_tree(dice: Dice) -> Node:
    """A root with two questions below it, and one more below one of those."""
    top, *rest = dice.shuffled(FEATURES)
    second, third = rest

    def asking(feature: int, below: Sequence[Node] = ()) -> Node:
        first = dice.between(0, 1)
        leaves = [Node((first + k) % 2) for k in range(N_VALUES[feature] - len(below))]
        children = dice.shuffled([*below, *leaves])
        return Node(dice.pick(children).label, feature, children)

    return asking(top, [asking(second, [asking(third)]), asking(dice.pick(rest))])


@dataclass
class Step:
    node: Node
    reached: list[int]
    kept: int  # rows right, with the node as it is by then
    cut: int


def _prune(node: Node, reached: list[int], rows: list[Row], y: list[int]) -> Iterator[Step]:
    kept = 0
    for value, child in enumerate(node.children):
        own = [i for i in reached if rows[i][node.feature] == value]
        if child.children:
            steps = list(_prune(child, own, rows, y))
            yield from steps
            kept += max(steps[-1].kept, steps[-1].cut)
        else:
            kept += _n_right(child, own, rows, y)
    yield Step(node, reached, kept, _n_right(Node(node.label), reached, rows, y))


def _n_right(node: Node, reached: Sequence[int], rows: list[Row], y: list[int]) -> int:
    return sum(node.predict(rows[i]) == y[i] for i in reached)


def _without(node: Node, cuts: list[Node]) -> Node:
    children = [] if node in cuts else [_without(child, cuts) for child in node.children]
    return Node(node.label, node.feature, children)


def _n_new(node: Node, cuts: list[Node]) -> int:
    """The leaves that the cuts make."""
    return 1 if node in cuts else sum(_n_new(child, cuts) for child in node.children)


def _outline(node: Node, story: Story, letters: dict[Node, str], indent: str = "") -> list[str]:
    """The node's own line, and those of all below it."""
    label = story.classes[node.label]
    if not node.children:
        return [f"→ {label}"]
    lines = [f"{letters[node]} [{label}]" if node in letters else ""]
    for value, child in zip(story.values(node.feature), node.children, strict=True):
        fork, stem = ("└─ ", "   ") if child is node.children[-1] else ("├─ ", "│  ")
        own, *below = _outline(child, story, letters, indent + stem)
        colon = ":" if child in letters else ""
        lines += [
            f"{indent}{fork}{story.names[node.feature]} = {value}{colon} {own}".rstrip(),
            *below,
        ]
    return lines if indent or letters else lines[1:]

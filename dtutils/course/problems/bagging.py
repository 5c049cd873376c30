"""A problem about a forest: its out-of-bag score."""

from dtutils.course.problems import sums
from dtutils.course.problems.dice import Dice
from dtutils.course.problems.question import Part, Question, require, shown
from dtutils.course.problems.stories import Story
from dtutils.inspection.writing import Paragraphs, table
from dtutils.language import tr, tr_as

N_ROWS, TREES = 10, "ABCDE"


def out_of_bag(dice: Dice, story: Story) -> Question:
    rows = range(N_ROWS)
    bags = {tree: sorted(dice.between(0, N_ROWS - 1) for _ in rows) for tree in TREES}
    voters = [[tree for tree in TREES if i not in bags[tree]] for i in rows]
    scored = [i for i in rows if voters[i]]
    require(len(scored) == dice.settle("scored", [7, 8, 9]))
    require(15 <= sum(map(len, voters)) <= 19)
    y = dice.shuffled([0, 1] * 4 + [dice.between(0, 1), dice.between(0, 1)])
    # A full tree is right about the rows that it was grown on.
    is_right = {tree: [i in bags[tree] or dice.chance(65) for i in rows] for tree in TREES}
    votes = [[is_right[tree][i] for tree in voters[i]] for i in rows]
    require(all(2 * sum(votes[i]) != len(votes[i]) for i in scored))
    require(sums.n_mixed(votes) >= 2)
    right = [i for i in scored if 2 * sum(votes[i]) > len(votes[i])]
    require(len(scored) / 2 < len(right) < len(scored))
    score = len(right) / len(scored)
    everyone = sums.mean([2 * sum(is_right[tree][i] for tree in TREES) > len(TREES) for i in rows])
    parts = [
        Part(
            tr("The number of rows that get a vote"),
            len(scored),
            [(N_ROWS, tr("A row that is in every bag gets no vote."))],
        ),
        Part(
            tr("The out-of-bag accuracy"),
            score,
            [
                (everyone, tr("You let every tree vote. Only those that never saw the row may.")),
                (len(right) / N_ROWS, tr("Divide by the number of rows that get a vote.")),
                (1 - score, tr("That is the error. The accuracy is the share that is right.")),
                (
                    sum(map(sum, votes)) / sum(map(len, votes)),
                    tr("You scored single votes. Take each row's majority first, and score that."),
                ),
            ],
        ),
    ]
    says = {
        tree: [story.classes[y[i] if is_right[tree][i] else 1 - y[i]] for i in rows]
        for tree in TREES
    }

    def working() -> Paragraphs:
        lines = [
            [
                str(i + 1),
                ", ".join(f"{tree}: {says[tree][i]}" for tree in voters[i]) or "—",
                story.classes[y[i] if i in right else 1 - y[i]] if voters[i] else "—",
                story.classes[y[i]] + (" ✓" if i in right else " ✗" if voters[i] else ""),
            ]
            for i in rows
        ]
        header = [str(data.index.name), tr("out-of-bag votes"), tr("majority"), story.label]
        return [
            table(header, lines),
            tr(
                "Of the {n} rows with a vote, {right} come out right: {right}/{n} = {score}.",
                n=len(scored),
                right=len(right),
                score=shown(score),
            ),
        ]

    data = story.table({tr("tree {letter}", letter=tree): says[tree] for tree in TREES}, y)
    drawn = [[tree, ", ".join(str(i + 1) for i in bags[tree])] for tree in TREES]
    return Question(
        title=tr("An out-of-bag score"),
        table=data,
        task=[
            tr(
                "The table shows what five bagged trees predict for “{label}”, and the truth. "
                "Each tree was grown on the rows listed below. Score the forest out of bag, by "
                "majority vote. Leave out any row that gets no vote.",
                label=story.label,
            ),
            table([tr_as("forest", "tree"), tr("rows in its bag")], drawn),
        ],
        parts=parts,
        hints=[
            tr("For each row, list the trees whose bags do not hold it. Only they vote."),
            tr("Compare each row's majority with the truth, and take the share that is right."),
        ],
        working=working,
        given={"bags": bags},
    )

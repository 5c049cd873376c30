"""A problem in a student's hands, and the promise that a seed's problem never changes."""

import hashlib
import re

import nbformat
import numpy as np
import pytest

import dtutils as dt
from dtutils.course.folder import results
from dtutils.course.problems.kinds import KINDS, draw
from dtutils.language import speaking
from tools.solving import depend_on_answers, solved, stubs

each_kind = pytest.mark.parametrize("kind", KINDS)

# Teachers keep sheets and seeds. Never update these: a changed problem needs a new kind.
FINGERPRINTS = {
    "entropy": "81675f11e431",
    "root": "1f330bcb7d9d",
    "root_gain_ratio": "221a7a495524",
    "root_gini": "cc88d225529c",
    "id3": "fef46814e7f0",
    "threshold": "30005f5ab25d",
    "blanks": "6e64b07bffc6",
    "regression": "2b176ad38315",
    "pruning": "70da83d174e3",
    "out_of_bag": "6337670d3d70",
    "adaboost": "28abf2ff703e",
    "xgboost": "451e62ad1654",
}


def fingerprint(kind):
    facts = []
    for seed in [*range(20), -1, 10**12]:
        problem = draw(kind, seed)
        parts = problem.question.parts
        facts += [problem.table.to_csv(lineterminator="\n")]
        facts += [f"{p.value:.7f}" if isinstance(p.value, float) else p.value for p in parts]
        facts += re.findall(r"\d+", str([getattr(t, "plain", t) for t in problem.question.task]))
    return hashlib.sha256(str(facts).encode()).hexdigest()[:12]


@each_kind
def test_a_seed_gives_the_problem_that_it_always_gave(kind):
    assert fingerprint(kind) == FINGERPRINTS[kind]


@each_kind
def test_the_language_changes_no_number_and_either_spelling_passes(kind):
    for seed in range(6):
        english = draw(kind, seed)
        with speaking("zh"):
            chinese = draw(kind, seed)
            assert chinese.verdict(english.correct_answer).passed
        assert english.verdict(chinese.correct_answer).passed
        for (_, a), (_, b) in zip(english.table.items(), chinese.table.items(), strict=True):
            assert a.factorize()[0].tolist() == b.factorize()[0].tolist()
            assert a.dtype.kind not in "if" or a.tolist() == b.tolist()
        assert not re.search("[a-z]{2}", chinese.table.to_csv())
        decimals = [set(re.findall(r"\d+\.\d+", str(p.solution()))) for p in (english, chinese)]
        assert decimals[0] == decimals[1]


@each_kind
def test_each_slip_fails_and_is_named(kind):
    for seed in range(10):
        problem = draw(kind, seed)
        for place, part in enumerate(problem.question.parts):
            for wrong, message in part.slips:
                answer = problem.correct_answer
                answer[place] = round(wrong, 3)
                result = problem.verdict(answer)
                assert result.status == "failed" and message in result.message
        assert problem.verdict(problem.correct_answer).passed


@each_kind
def test_the_answer_that_the_solution_prints_passes(kind):
    problem = draw(kind, 3)
    typed = re.search("The answer is `(.*)`", str(problem.solution()))[1]
    assert problem.verdict(eval(typed)).passed


@each_kind
@pytest.mark.parametrize("odd", [0, "what", {}, {1: 2}, [[], {}], [None] * 3, [np.nan] * 2, len])
def test_an_odd_answer_fails_with_advice(kind, odd):
    result = draw(kind, 1).verdict(odd)
    assert result.status == "failed" and "could not read" not in result.message


def test_slips_made_by_hand_are_named():
    problem = draw("entropy", 1)  # 3 no and 8 yes; 3, 3 and 5
    nats = -(3 / 11 * np.log(3 / 11) + 8 / 11 * np.log(8 / 11))
    assert "natural logarithm" in problem.verdict([nats, 1.539]).message
    assert "Gini" in problem.verdict([48 / 121, 1.539]).message
    problem = draw("root", 1)  # photo: 5 + 3 and 1 + 3
    assert "plain average" in problem.verdict(["photo", 1 - (0.954 + 0.811) / 2]).message
    assert "Another column" in problem.verdict(["price", 0.093]).message
    assert '"condition"' in problem.verdict(["foto", 0.093]).message


@pytest.mark.parametrize(
    "typed", [("Photo", "0,093"), "photo, 0.09", "照片，０.０９３", ["photo", np.float32(0.093)]]
)
def test_answers_are_read_as_people_type_them(typed):
    assert draw("root", 1).verdict(typed).passed


def test_a_half_done_answer_is_not_attempted_unless_that_half_is_wrong():
    problem = draw("root", 1)
    assert problem.verdict(...).status == problem.verdict(["...", ...]).status == "not attempted"
    assert problem.verdict(["photo", ...]).status == "not attempted"
    assert problem.verdict(["price", ...]).status == "failed"


SLEEP = {"sleep": {"short": "no", "enough": "yes"}}


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({}, "All of it is right"),
        ({"always": SLEEP}, "attendance = always all have one class"),
        ({"always": "no"}, "class of the rows with attendance = always"),
        ({"often": "no"}, "attendance = often are still mixed"),
        ({"often": {"homework": {}}}, "attendance = often, another column"),
        ({"often": {"sleep": {"short": "no"}}}, "needs these branches"),
        ({"often": SLEEP["sleep"]}, "one key"),
    ],
)
def test_a_wrong_tree_is_told_where(changes, advice):
    tree = {"attendance": {"always": "yes", "often": SLEEP, "seldom": SLEEP} | changes}
    assert advice in draw("id3", 1).verdict(tree).message


def test_practice_leaves_progress_and_its_own_table_alone():
    problem, before = dt.course.problem("entropy", np.int64(1)), dict(results.LATEST)
    problem.table.pop("passed")
    assert "passed" in problem.table and problem.check([0.845, 1.539]).passed
    assert before == results.LATEST


def test_a_bad_kind_or_seed_is_explained():
    with pytest.raises(ValueError, match="Choose from: entropy, root"):
        dt.course.problem("gain", 1)
    with pytest.raises(TypeError, match="whole number"):
        dt.course.problem("root", "1")


@pytest.mark.parametrize("tags", [[], ["exercise"]])
def test_the_solved_pass_fills_a_problem_in(tags):
    cells = [
        nbformat.v4.new_code_cell('practice = dt.course.problem("root", seed=1)  # or 2'),
        nbformat.v4.new_code_cell("answer = ...\npractice.check(answer)", metadata={"tags": tags}),
    ]
    notebook, names = nbformat.v4.new_notebook(cells=cells), {"dt": dt}
    exec("\n".join(cell.source for cell in solved(notebook).cells), names)
    assert names["practice"].verdict(names["answer"]).passed
    assert depend_on_answers(cells) == [1] and not list(stubs(notebook))


def test_a_near_miss_may_be_a_slip():
    practice = dt.course.problem("entropy", seed=1)
    near = [value - 0.012 for value in practice.correct_answer]
    assert "Look for a slip" in practice.verdict(near).message


@pytest.mark.parametrize(("language", "word"), [("en", "practice"), ("zh", "自测题")])
def test_the_solution_is_headed_as_the_card_is(language, word):
    with speaking(language):
        practice = dt.course.problem("entropy", seed=1)
    assert word in practice.card().heading.lower()
    assert word in practice.solution().heading

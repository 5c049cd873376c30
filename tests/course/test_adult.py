"""Every lesson has the same Adult rows for training, validation and testing."""

import json
from pathlib import Path

from sklearn.model_selection import train_test_split

import dtutils as dt
from dtutils.course.adult import split_adult

LESSON_3 = Path(__file__).parents[2] / "notebooks" / "03_building_a_tree.ipynb"
NAMES = ["X_train", "X_val", "X_test", "y_train", "y_val", "y_test"]


def test_every_person_is_in_exactly_one_part():
    people = [person for part in split_adult()[:3] for person in part.index]
    assert sorted(people) == list(dt.datasets.load_adult()[0].index)


def test_it_is_the_split_that_lesson_3_spells_out():
    cells = json.loads(LESSON_3.read_text(encoding="utf-8"))["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    names = {"dt": dt, "train_test_split": train_test_split}
    exec(next(source for source in sources if "load_adult" in source), names)
    for name, part in zip(NAMES, split_adult(), strict=True):
        assert names[name].index.equals(part.index)

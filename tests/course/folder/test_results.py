"""Progress outlives the kernel, and whatever happens to its file loses as little as it can."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dtutils import course
from dtutils.course.folder.records import Record
from dtutils.course.folder.start_page import write_start_page

DATA = Path(__file__).parent / "data"
ENTROPY = """\
def my_entropy(labels):
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return -p @ np.log2(p)
dt.course.exercise("01/entropy").check(my_entropy)"""
STATUS = "print('is', dt.course.progress(1).statuses['01/entropy'])"
WRITER = """
import os, runpy, sys, types
from pathlib import Path

sys.modules["dtutils.language"] = types.SimpleNamespace(tr=None)  # the package is slow to import
record = runpy.run_path(sys.argv[1])["Record"](Path(sys.argv[2]), 1, {"part": {}})
if sys.argv[3] == "killed":
    os.fsync = lambda file: os._exit(9)
for number in range(20):
    with record.opened(sys.exit) as contents:
        contents["part"][f"{sys.argv[3]}{number}"] = number
"""


def progress_file(folder):
    return folder / ".dtutils" / "progress.json"


def test_the_latest_attempt_is_there_next_day_and_an_empty_stub_is_no_attempt(new_kernel):
    new_kernel()(ENTROPY)
    run = new_kernel()
    assert "is passed" in run("dt.course.exercise('01/entropy').check(...)", STATUS)
    run("dt.course.exercise('01/entropy').check(lambda labels: 7)")
    assert "is failed" in new_kernel()(STATUS)


def test_scripts_and_unattended_kernels_read_and_write_nothing(folder, monkeypatch, request):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("JPY_SESSION_NAME", str(folder / "a.ipynb"))  # as in `!python script.py`
    course.exercise("01/entropy").check(lambda labels: 7)
    assert [path.name for path in folder.rglob("*")] == [".dtutils"]

    shutil.copy(DATA / "progress_format_1.json", progress_file(folder))
    run = request.getfixturevalue("new_kernel")()
    monkeypatch.delenv("JPY_SESSION_NAME")  # as under nbval
    assert "is not attempted" in run(STATUS)
    run(ENTROPY)
    assert progress_file(folder).read_bytes() == (DATA / "progress_format_1.json").read_bytes()


def test_format_1_opens_and_unknown_exercises_are_kept(folder, new_kernel):
    shutil.copy(DATA / "progress_format_1.json", progress_file(folder))
    shutil.copy(DATA / "lessons_format_1.json", folder / ".dtutils" / "lessons.json")
    (folder / "02_information_gain.ipynb").touch()
    write_start_page(folder)
    page = (folder / "START.md").read_text(encoding="utf-8")
    assert "#cell-id=ex-root), at exercise 02/root** (2026-03-04 20:30)" in page
    assert "| 1 of 2 | [02/root](" in page

    run = new_kernel()
    said = run("print(dt.course.yours_or_ours('02/information_gain')(list('aabb'), list('ccdd')))")
    assert "your own `my_gain`" in said
    assert said.endswith("1.0\n")
    run(ENTROPY)
    saved = json.loads(progress_file(folder).read_bytes())["results"]
    assert list(saved) == ["week3/own", "02/information_gain", "02/root", "01/entropy"]


@pytest.mark.parametrize(
    "damage",
    [b"", b'{"format": 1, "resu', b"\xff\0\0", b"[]", b'{"format": 1, "results": {"a": 1}}'],
)
def test_a_damaged_file_is_set_aside_with_a_message(folder, new_kernel, damage):
    (folder / ".dtutils" / "progress.damaged-1.json").write_bytes(b"earlier")
    progress_file(folder).write_bytes(damage)
    assert "set aside as `.dtutils/progress.damaged-2.json`" in new_kernel()(ENTROPY)
    assert (folder / ".dtutils" / "progress.damaged-2.json").read_bytes() == damage
    assert "is passed" in new_kernel()(STATUS)


def test_a_newer_format_is_left_alone(folder, new_kernel):
    progress_file(folder).write_bytes(newer := b'{"format": 2, "results": []}')
    said = new_kernel()(ENTROPY, STATUS)
    assert "Upgrade dtutils" in said
    assert "is passed" in said
    write_start_page(folder)
    assert "Upgrade dtutils" in (folder / "START.md").read_text(encoding="utf-8")
    assert progress_file(folder).read_bytes() == newer


def test_a_check_that_cannot_be_saved_still_counts_in_its_kernel(folder, new_kernel, monkeypatch):
    run = new_kernel()
    run("dt.course.exercise('01/entropy').check(lambda labels: 7)")

    def full_disk(file):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    said = run(ENTROPY, STATUS)
    assert "could not be saved" in said
    assert "is passed" in said


def test_two_writers_lose_nothing_and_a_killed_one_harms_nothing(tmp_path):
    source, path = sys.modules[Record.__module__].__file__, tmp_path / "record.json"

    def writer(name):
        return subprocess.Popen([sys.executable, "-c", WRITER, source, path, name])

    assert [each.wait() for each in [writer("a"), writer("b")]] == [0, 0]
    assert writer("killed").wait() == 9
    with Record(path, 1, {"part": {}}).opened(pytest.fail) as contents:
        assert set(contents["part"]) == {f"{name}{n}" for name in "ab" for n in range(20)}


def test_the_start_page_keeps_names_as_text_and_a_students_notes(folder, new_kernel):
    (folder / "[1] a_$b.ipynb").touch()
    run = new_kernel(folder / "[1] a_$b.ipynb")
    run("dt.course.folder.results.record('<b>*x*', 'passed')")
    page = (folder / "START.md").read_text(encoding="utf-8")
    assert "(%5B1%5D%20a_%24b.ipynb), at exercise &#60;b&#62;&#42;x&#42;**" in page
    assert "1 of 1 passed" in page

    (folder / "START.md").write_bytes(notes := page.encode() + b"my notes")
    write_start_page(folder)
    write_start_page(folder)
    assert [path.read_bytes() for path in folder.glob("START_*")] == [notes]

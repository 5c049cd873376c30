"""Settings shared by the tests, the doctests and the notebooks."""

import os
import sys

import pytest

# These are slow, or need a browser or a package index: they run only when named.
collect_ignore = [
    "dtutils/course/grading",  # it imports nbgrader, which only tests/marking installs
    "tests/browser",
    "tests/marking",
    "tests/released/test_notebooks.py",
    "tests/site",
    "tests/test_floors.py",
    "tests/test_packaging.py",
    "tests/test_platforms.py",
]

if "PYTEST_XDIST_WORKER" in os.environ:
    # The workers already fill the cores; thread pools on top of them would only fight.
    from threadpoolctl import threadpool_limits

    threadpool_limits(int(os.environ.setdefault("OMP_NUM_THREADS", "1").split(",")[0]))


def pytest_configure():
    import matplotlib

    # Not through MPLBACKEND, which the notebooks' kernels would inherit.
    matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def leave_nothing_behind(request):
    """Run doctests in an empty folder, and undo every test's figures, exercises and language."""
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    if registry := sys.modules.get("dtutils.course.checking.registry"):
        registry.REGISTERED.clear()
    if language := sys.modules.get("dtutils.language"):
        language.set_language("en")

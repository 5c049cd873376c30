import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tools.lab import WAIT_SECONDS, OpenNotebook, launch_chromium, open_lab, serve

expect.set_options(timeout=WAIT_SECONDS * 1000)


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        yield launch_chromium(playwright, tmp_path_factory.mktemp("chromium"))


@pytest.fixture(scope="session")
def served_folder(tmp_path_factory):
    """A student's folder, which `dtutils lab` fills. Uncommitted notebooks are brought over."""
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="session")
def lab(browser, served_folder, tmp_path_factory):
    with serve(served_folder, tmp_path_factory.mktemp("jupyter")) as url:
        page = open_lab(browser, url, os.environ.get("THEME"))
        yield page
        page.close()


@pytest.fixture
def open_notebook(lab):
    opened = []

    def open_(name):
        opened.append(OpenNotebook(lab, name))
        return opened[-1]

    yield open_
    for notebook in reversed(opened):
        notebook.close()

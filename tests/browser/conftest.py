import pytest
from playwright.sync_api import sync_playwright

from tools.lab import OpenNotebook, launch_chromium, serve


@pytest.fixture(scope="session")
def served_folder(tmp_path_factory):
    """A student's folder, which `dtutils lab` fills. Uncommitted notebooks are brought over."""
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="session")
def lab_url(served_folder, tmp_path_factory):
    with serve(served_folder, tmp_path_factory.mktemp("jupyter")) as url:
        yield url


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        yield launch_chromium(playwright, tmp_path_factory.mktemp("chromium"))


@pytest.fixture
def open_notebook(browser, lab_url):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    opened = []

    def open_(name):
        opened.append(OpenNotebook(page, lab_url.format(name)))
        return opened[-1]

    yield open_
    for notebook in opened:
        notebook.close()
    page.close()

"""These tests read the site that `python -m tools.site` has built."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tools.lab import launch_chromium
from tools.site.pages import SITE

PHONE = {"width": 375, "height": 667}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def address():
    """The site under a sub-path, as GitHub Pages serves a project."""
    assert (SITE / "index.html").exists(), "Build the site first: python -m tools.site"
    handler = partial(QuietHandler, directory=SITE.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SITE.name}/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        yield launch_chromium(playwright, tmp_path_factory.mktemp("chromium"))


@pytest.fixture(scope="session")
def phone(browser):
    """Shared, so that scripts are fetched and compiled once."""
    return browser.new_context(viewport=PHONE)


@pytest.fixture
def visit(phone, address):
    """Open a page. Any error, missing file or request that leaves the site fails the test."""
    page, faults = phone.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
    page.on("response", lambda got: got.status < 400 or faults.append(got.url))

    def open_(name):
        page.goto(address + name)
        page.evaluate("window.MathJax?.startup?.promise.then(() => null)")
        return page

    yield open_
    page.close()
    assert faults == []

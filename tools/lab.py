"""Start JupyterLab on loopback and work in it through a browser, as a student would."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.sax.saxutils import escape

import noto_cjk_sans_otc
from playwright.sync_api import Browser, Locator, Page, Playwright

from tools.kernel import prepare_environment

# What `make lab` runs, followed by the folder.
LAB_COMMAND = ["-m", "dtutils", "lab"]
UNATTENDED = [
    "--allow-root",
    "--no-browser",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.expose_app_in_browser=True",
    # Nothing may reach for the network.
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
USER_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    # Draw every cell, not only those in view.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "codemirror-extension/plugin": {"defaultConfig": {"cursorBlinkRate": 0}},  # saves repainting
}
BROWSERS = ("chromium", "google-chrome", "chromium-browser", "chrome", "msedge")
# Only a failure waits this long, so these allow for a slow and busy machine.
WAIT_SECONDS = 240
RUN_SECONDS = 1800
POLL_MILLISECONDS = 200  # Playwright's default, every frame, keeps the browser painting
PANEL = "window.jupyterapp.shell.currentWidget"


def find_chromium() -> str:
    """The browser named by the CHROMIUM environment variable, or else one on PATH."""
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else BROWSERS
    for name in names:
        if path := shutil.which(name):
            return path
    raise FileNotFoundError(
        f"Found no browser (tried {', '.join(names)}). "
        "Install Chromium, or set CHROMIUM to the path of Chromium, Chrome or Edge."
    )


def launch_chromium(playwright: Playwright, home: Path) -> Browser:
    """Start the browser, lending it the course's Chinese font, which a Linux server lacks."""
    fonts = escape(str(Path(noto_cjk_sans_otc.FONT_PATH).parent))
    settings = home / "fonts.conf"
    settings.write_text(
        f"<fontconfig><include>/etc/fonts/fonts.conf</include><dir>{fonts}</dir></fontconfig>",
        encoding="utf-8",
    )
    return playwright.chromium.launch(
        executable_path=find_chromium(),
        args=["--disable-gpu"],
        env={**os.environ, "FONTCONFIG_FILE": str(settings)},
    )


@contextmanager
def serve(folder: Path, home: Path, *options: str, **environment: str) -> Iterator[str]:
    """Open a student's folder, with Jupyter's files under `home`; yield the browser's address."""
    for name, settings in USER_SETTINGS.items():
        path = home / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings), encoding="utf-8")
    prepare_environment()
    token = secrets.token_hex(16)
    own_folders = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with (home / "log.txt").open("wb") as log:
        server = subprocess.Popen(
            [sys.executable, *LAB_COMMAND, str(folder), *options, *UNATTENDED],
            env={**os.environ, **own_folders, "JUPYTER_TOKEN": token, **environment},
            cwd=home,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        yield f"{wait_for_address(server, home)}?token={token}"
    finally:
        server.terminate()
        try:
            server.wait(timeout=30)
        except subprocess.TimeoutExpired:
            server.kill()


def wait_for_address(server: subprocess.Popen, home: Path) -> str:
    deadline = time.monotonic() + WAIT_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        # The server writes the HTML file once the JSON file is complete.
        if any(home.glob("jpserver-*-open.html")):
            return json.loads(next(home.glob("jpserver-*.json")).read_bytes())["url"]
        time.sleep(0.2)
    log = (home / "log.txt").read_text(encoding="utf-8", errors="replace")
    raise RuntimeError(f"JupyterLab did not start:\n{log}")


def open_lab(browser: Browser, url: str, theme: str | None = None) -> Page:
    """JupyterLab on a small laptop's screen. Loading it is slow, so let one page serve for long."""
    page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    page.set_default_timeout(WAIT_SECONDS * 1000)
    page.goto(url)
    wait_for(page, "window.jupyterapp")
    page.evaluate("window.jupyterapp.restored.then(() => {})")
    # The start page opens later still, and would cover a notebook opened before it.
    page.locator(".jp-MarkdownViewer h1:visible").first.wait_for()
    if theme:
        change = "theme => window.jupyterapp.commands.execute('apputils:change-theme', {theme})"
        page.evaluate(change, theme)
        wait_for(page, f"document.body.dataset.jpThemeName === {json.dumps(theme)}")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    return page


def wait_for(page: Page, condition: str, *, seconds: float = WAIT_SECONDS) -> None:
    page.wait_for_function(condition, polling=POLL_MILLISECONDS, timeout=seconds * 1000)


class OpenNotebook:
    """A notebook with an idle kernel. Without `path`, the one that is coming to the front."""

    def __init__(self, page: Page, path: str | None = None) -> None:
        self.page = page
        if path is not None:
            page.evaluate(
                "path => void window.jupyterapp.commands.execute('docmanager:open', {path})", path
            )
            wait_for(page, f"{PANEL}?.context?.path === {json.dumps(path)}")
        wait_for(page, f"{PANEL}?.sessionContext?.session?.kernel?.connectionStatus == 'connected'")
        # A kernel that starts slowly has no status until it is asked something.
        page.evaluate(f"void {PANEL}.sessionContext.session.kernel.requestKernelInfo()")
        self.wait_until_idle()
        page.evaluate("window.jupyterapp.shell.collapseLeft()")
        panel = page.locator(f"[id='{page.evaluate(PANEL + '.id')}']")
        self.view = panel.locator(".jp-WindowedPanel-outer")
        self.cells = panel.locator(".jp-Cell")

    def wait_until_idle(self) -> None:
        wait_for(self.page, f"{PANEL}.sessionContext.session.kernel.status === 'idle'")

    def command(self, name: str) -> None:
        """Choose an item of JupyterLab's menus, by its command's name, and wait for its end."""
        self.page.evaluate("name => window.jupyterapp.commands.execute(name).then(() => {})", name)

    def select(self, text: str) -> Locator:
        """Go to the first code cell that holds `text`."""
        position = next(
            position
            for position, cell in enumerate(self.saved_form())
            if cell["cell_type"] == "code" and text in cell["source"]
        )
        self.page.evaluate(f"void ({PANEL}.content.activeCellIndex = {position})")
        self.page.evaluate(f"{PANEL}.content.deselectAll()")
        self.cells.nth(position).scroll_into_view_if_needed()
        return self.cells.nth(position)

    def run(self, text: str, *, typing: str | None = None) -> Locator:
        """Run the first code cell that holds `text`, after typing over it. Gives its outputs."""
        cell = self.select(text)
        if typing is not None:
            cell.locator(".cm-content").click()
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(typing)
        self.command("notebook:run-cell")
        return cell.locator(".jp-OutputArea")

    def run_all(self) -> None:
        # Stored outputs must not pass for new ones.
        self.command("notebook:clear-all-cell-outputs")
        self.page.evaluate(
            "window.hasRun = false;"
            "void window.jupyterapp.commands.execute('notebook:run-all-cells')"
            ".finally(() => { window.hasRun = true })"
        )
        wait_for(self.page, "window.hasRun", seconds=RUN_SECONDS)
        self.wait_until_idle()

    def close(self) -> None:
        """Stop the kernel and close the tab, without saving."""
        self.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
        self.page.evaluate(f"{PANEL}.dispose()")

    def saved_form(self) -> list[dict]:
        """The cells as JupyterLab would save them now."""
        return self.page.evaluate(f"{PANEL}.model.toJSON().cells")

    def errors(self) -> list[str]:
        """Exceptions, warnings and widgets that failed to show, as the student sees them."""
        shown = self.cells.locator(
            "[data-mime-type='application/vnd.jupyter.stderr'], "
            "[data-mime-type='application/vnd.jupyter.error'], "
            ".jp-OutputArea-output:has-text('Error displaying widget'), "
            ".jupyter-widgets-error-widget"
        ).all_inner_texts()
        lines = [line for text in shown for line in text.splitlines() if line.strip()]
        return [line for line in lines if not line.startswith("dtutils: compiling")]

    def formula_errors(self) -> list[str]:
        """TeX that MathJax refused, commands it does not know, and TeX or `**` left as typed."""
        self.cells.locator("mjx-container").first.wait_for(state="attached")
        return self.page.evaluate(
            r"""() => {
                const all = selector => [...document.querySelectorAll(`.jp-Notebook ${selector}`)];
                const refused = all('mjx-merror').map(node => node.dataset.mjxError);
                const unknown = all("mjx-assistive-mml mtext[mathcolor='red']")
                    .map(node => `Unknown command ${node.textContent}`);
                const rendered = all(':is(.jp-RenderedHTMLCommon, .jp-RenderedLatex)');
                const untouched = rendered.flatMap(node => {
                    const prose = node.cloneNode(true);
                    for (const part of prose.querySelectorAll('mjx-container, code, pre, style'))
                        part.remove();
                    return prose.textContent.match(/\$\$.*|\*\*.*|\\[a-zA-Z]+[{_^].*/g) ?? [];
                });
                return [...refused, ...unknown, ...untouched];
            }"""
        )

    def widget(self) -> Locator:
        """The one cell tagged `widget`."""
        tags = [cell["metadata"].get("tags", []) for cell in self.saved_form()]
        positions = [position for position, names in enumerate(tags) if "widget" in names]
        if len(positions) != 1:
            raise ValueError(f"{len(positions)} cells are tagged 'widget'; a lesson has one.")
        return self.cells.nth(positions[0])

    def widget_fits_the_window(self) -> bool:
        """Whether the controls, the picture and the caption can all be in view at once."""
        self.widget_picture()
        room = self.view.bounding_box()
        whole = self.widget().locator(".widget-vbox").first.bounding_box()
        assert room and whole
        return whole["height"] <= room["height"]

    def widget_picture(self) -> str:
        """The pixels of the widget's picture; its address changes even when they do not."""
        return self.page.wait_for_function(
            """image => {
                if (!(image.complete && image.naturalWidth)) return null;
                const canvas = document.createElement('canvas');
                [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
                canvas.getContext('2d').drawImage(image, 0, 0);
                return canvas.toDataURL();
            }""",
            arg=self.widget().locator("img.widget-image").first.element_handle(),
            polling=POLL_MILLISECONDS,
        ).json_value()

    def moving_the_widget_changes_its_picture(
        self, *, patience_seconds: float = WAIT_SECONDS
    ) -> bool:
        """Drag the first slider or, if there is none, change the first dropdown."""
        before = self.widget_picture()
        sliders = self.widget().locator(".noUi-target")
        if sliders.count():
            self.drag_to_far_side(sliders.first)
        else:
            dropdown = self.widget().locator("select").first
            dropdown.select_option(index=0 if dropdown.evaluate("box => box.selectedIndex") else 1)
        deadline = time.monotonic() + patience_seconds
        while time.monotonic() < deadline:
            if self.widget_picture() != before:
                return True
            self.page.wait_for_timeout(200)
        return False

    def drag_to_far_side(self, slider: Locator) -> None:
        handle = slider.locator(".noUi-handle").first
        slider.evaluate("node => node.scrollIntoView({block: 'center'})")
        handle.hover()
        track, grip = slider.bounding_box(), handle.bounding_box()
        assert track and grip
        share = 0.9 if grip["x"] < track["x"] + track["width"] / 2 else 0.1
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + share * track["width"], grip["y"], steps=3)
        self.page.mouse.up()

    def save_screenshots(self, folder: Path, name: str) -> list[Path]:
        """Photograph the whole notebook a screen at a time, with a little overlap."""
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob(f"{name}-[0-9][0-9].png"):
            old.unlink()
        screen = self.view.evaluate("node => node.clientHeight")
        length = self.cells.last.evaluate("node => node.offsetTop + node.offsetHeight")
        paths = []
        for number, top in enumerate(range(0, length, screen - 60), start=1):
            self.view.evaluate("(node, top) => node.scrollTo(0, top)", top)
            self.page.wait_for_timeout(300)
            paths.append(folder / f"{name}-{number:02}.png")
            self.view.screenshot(path=paths[-1])
        return paths

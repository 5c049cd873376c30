"""Turn a notebook into one HTML file that needs no network: no scripts, and formulas as MathML."""

import base64
import html
import re
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import DictLoader, pass_context
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from dtutils.course.folder.editions import cells_of
from dtutils.course.folder.records import write_whole
from dtutils.course.lessons import lessons_with
from dtutils.course.widgets.widget import widget_picture
from dtutils.language import speaking, tr

GENERATOR = "dtutils hand-in"
TEMPLATE = """
{% extends "lab/index.html.j2" %}
{% block html_head_js %}<meta name="generator" content="{{ resources.generator }}">{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block jupyter_widgets %}{% endblock %}
{% block html_head_css %}
<style>
  main { max-width: 1000px; margin: auto }
  math { font-size: 1.1em }
  math[display="block"] { margin: 1em 0 }
  mtd { padding: 0.2em 0.1em }
  mtd[columnalign="left"] { text-align: left; text-align: -webkit-left }
  mtd[columnalign="right"] { text-align: right; text-align: -webkit-right }
  .jp-InputArea-editor pre { white-space: pre-wrap }
</style>
{% endblock %}
{% block data_png scoped %}
{{ super() | replace("<img ", '<img alt="' ~ resources.alt ~ '" ') }}
{% endblock %}
{% block data_latex scoped %}
<div class="jp-RenderedHTMLCommon jp-OutputArea-output">
{{ output.data["text/latex"] | markdown2html }}
</div>
{% endblock %}
"""
WIDGET_CALL = re.compile(r"""^[\w.]*\bwidget\(\s*["']?(\d+)["']?\s*\)""", re.MULTILINE)
CHOOSES_CHINESE = re.compile(r"""^[\w.]*\bset_language\(\s*["']zh["']""", re.MULTILINE)


def hand_in(path: Path, output: Path) -> int:
    """Write the page. Returns how many of the notebook's code cells had not been run."""
    if not path.is_file():
        raise FileNotFoundError(
            tr("There is no notebook {path}. Check its name.", path=path.absolute())
        )
    if cells_of(path.read_bytes()) is None:
        raise ValueError(
            tr("{path} is not a notebook. Name a file that ends in .ipynb.", path=path)
        )
    if output.exists() and f'content="{GENERATOR}"'.encode() not in output.read_bytes():
        raise FileExistsError(
            tr("{path} is another file of yours. Choose a name with --output.", path=output)
        )
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.pop("widgets", None)
    notebook.cells = [cell for cell in notebook.cells if cell.get("id") != "how-to-resume"]
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    language = written_in(path)
    with speaking(language):
        for cell in code:
            _draw_widget(cell)
        alt = tr("A figure")
    exporter = _Exporter(extra_loaders=[DictLoader({"page": TEMPLATE})], template_file="page")
    # Without the language, a browser may show Chinese characters in their Japanese shapes.
    exporter.language_code = language
    about = {"name": path.stem, "path": str(path.parent)}
    resources = {"generator": GENERATOR, "alt": alt, "metadata": about}
    write_whole(output, exporter.from_notebook_node(notebook, resources)[0].encode())
    return sum(cell.execution_count is None for cell in code)


def written_in(path: Path) -> str:
    """The language that a notebook chooses for itself, wherever it has been moved."""
    cells = cells_of(path.read_bytes()) if path.is_file() else None
    code = "\n".join(cell["text"] for cell in cells or [] if cell["type"] == "code")
    return "zh" if CHOOSES_CHINESE.search(code) else "en"


def _draw_widget(cell: Any) -> None:
    """Put the picture that a lesson's widget opens with in its place."""
    call = WIDGET_CALL.search(cell.source)
    if call and cell.outputs and call[1].zfill(2) in lessons_with("widget"):
        picture = widget_picture(call[1])
        parts = [{"image/png": base64.b64encode(picture.png).decode()}]
        parts += [{"text/plain": picture.caption}] if picture.caption else []
        cell.outputs[-1:] = [nbformat.v4.new_output("display_data", part) for part in parts]


class _Exporter(HTMLExporter):
    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        renderer = _Renderer(
            escape=False,
            attachments=context.get("cell", {}).get("attachments", {}),
            embed_images=True,
            path=context["resources"]["metadata"]["path"],
            exclude_anchor_links=True,
        )
        return MarkdownWithMath(renderer=renderer).render(source)


class _Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    # To embed an image, nbconvert parses each piece of HTML alone, which closes its open tags.
    def block_html(self, html: str) -> str:
        return super().block_html(html) if "<img" in html else html

    def inline_html(self, html: str) -> str:
        return super().inline_html(html) if "<img" in html else html

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """The files beside the notebook do not travel with the page."""
        return super().link(text, url, title) if url.startswith(("http", "#")) else text


def _mathml(latex: str, display: str) -> str:
    # The converter knows `aligned` only by another name, and no spacing between its lines.
    plain = re.sub(r"\\\\\[[\d.]+\w\w\]", r"\\\\", latex).replace("{aligned}", "{align*}")
    try:
        return convert(plain, display=display)
    except Exception:  # the converter has no common class for its errors
        return f"<code>{html.escape(latex)}</code>"

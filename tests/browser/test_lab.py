"""The browser checks pass on a sound notebook, and fail on a faulty one."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

WIDGET = """\
import io, ipywidgets, PIL.Image

def png(level):
    file = io.BytesIO()
    PIL.Image.new("L", (200, 50), level).save(file, format="png")
    return file.getvalue()

control, picture = ipywidgets.{control}, ipywidgets.Image(value=png(0))
control.observe(lambda change: setattr(picture, "value", png({level})), "value")
ipywidgets.VBox([control, picture])"""


def write(path, prose, widget, last):
    cells = [
        new_markdown_cell(prose),
        new_code_cell(widget, metadata={"tags": ["widget"]}),
        new_code_cell(last),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), path)
    return path.name


def test_a_sound_notebook(served_folder, open_notebook, tmp_path):
    widget = WIDGET.format(control="IntSlider()", level="change.new")
    prose = r"$\frac{1}{2}$ is typed `\frac{1}{2}`." + "\n\nA paragraph." * 60
    notebook = open_notebook(write(served_folder / "sound.ipynb", prose, widget, "1 + 1"))
    notebook.run_all()
    assert [cell.get("execution_count") for cell in notebook.saved_form()] == [None, 1, 2]
    assert notebook.errors() == []
    assert notebook.formula_errors() == []
    assert notebook.moving_the_widget_changes_its_picture()
    assert notebook.widget_fits_the_window()
    first, second, *_ = notebook.save_screenshots(tmp_path, "sound")
    assert first.read_bytes() != second.read_bytes()


def test_a_faulty_notebook(served_folder, open_notebook):
    widget = WIDGET.format(
        control="Dropdown(options=[1, 2], layout={'height': '700px'})", level="0"
    )
    prose = "\n\n".join([r"$x^1^2$", r"$\nosuchcommand$", r"Forgotten: \sqrt{2}", "**粗。**字"])
    notebook = open_notebook(write(served_folder / "faulty.ipynb", prose, widget, "1 / 0"))
    notebook.run_all()
    assert "ZeroDivisionError" in "".join(notebook.errors())
    refused, unknown, untouched, stars = notebook.formula_errors()
    assert "Double exponent" in refused
    assert "nosuchcommand" in unknown
    assert untouched == r"\sqrt{2}"
    assert stars == "**粗。**字"
    assert not notebook.widget_fits_the_window()
    assert not notebook.moving_the_widget_changes_its_picture(patience_seconds=2)

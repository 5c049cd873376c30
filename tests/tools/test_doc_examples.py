from pathlib import Path

import pytest

from tools.doc_examples import find_examples, run_examples

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted(filter(find_examples, [*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")]))
PAGE = """\
```python
x = 2
```

```sh
not python
```

1. In a list:

   ```pycon
   >>> y = x + 1
   >>> y
   3
   ```

```python
1 / y
```
"""


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(page)


def test_a_wrong_output_fails_and_names_its_line(tmp_path):
    (tmp_path / "page.md").write_text(PAGE.replace("   3", "   4"), encoding="utf-8")
    with pytest.raises(AssertionError, match="line 13"):
        run_examples(tmp_path / "page.md")


def test_blocks_share_their_names_and_an_error_fails(tmp_path):
    (tmp_path / "page.md").write_text(PAGE.replace("1 / y", "1 / (y - 3)"), encoding="utf-8")
    with pytest.raises(ZeroDivisionError):
        run_examples(tmp_path / "page.md")

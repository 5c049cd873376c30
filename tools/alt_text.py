"""Run in the kernel by `tools.refresh`: store each figure's titles, the website's alt text."""

from typing import Any

from IPython.core.getipython import get_ipython


def _alt_text(figure: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """No data of its own: only metadata for the PNG, which nbval does not compare."""
    titles = [figure.get_suptitle()]
    titles += [ax.get_title(side) for ax in figure.axes for side in ("left", "center", "right")]
    alt = " | ".join(" ".join(title.split()) for title in titles if title)
    return {}, {"image/png": {"alt": alt}}


if (shell := get_ipython()) and shell.display_formatter:
    shell.display_formatter.mimebundle_formatter.for_type("matplotlib.figure.Figure", _alt_text)

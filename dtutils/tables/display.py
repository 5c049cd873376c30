"""How estimators show themselves in a notebook."""

from typing import Any


class PlainDisplay:
    """Show the estimator as text. Goes before `BaseEstimator` among the base classes.

    scikit-learn's own HTML holds running ids, so it would differ from one run to the next.
    """

    def _display_text(self) -> str:
        return repr(self)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": self._display_text()}

    def _repr_html_(self) -> None:
        return None

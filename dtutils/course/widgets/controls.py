"""A widget's controls, declared as data, and the panel that brings them to life."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Self

from dtutils.language import columns_of, tr

TRACK = 150  # pixels for a slider's track, or for a menu


@dataclass(frozen=True)
class Slider:
    """A number between two ends; a whole number if `low`, `high` and `step` are.

    If the ends depend on the other controls, `follows(**others)` returns them as a pair.
    """

    name: str
    label: str
    low: float
    high: float
    value: float
    step: float = 1
    follows: Callable[..., tuple[float, float]] | None = None

    @property
    def extremes(self) -> Sequence[Any]:
        return self.low, self.high

    @property
    def stops(self) -> Sequence[Any]:
        steps = round((self.high - self.low) / self.step)
        return [round(self.low + k * self.step, 10) for k in range(steps + 1)]

    def given(self, /, **settings: Any) -> Self:
        """The control as it stands under these settings of all the controls."""
        value = settings.pop(self.name, self.value)
        if self.follows is None:
            return replace(self, value=value)
        low, high = self.follows(**settings)
        moved = replace(self, low=low, high=high)
        return replace(moved, value=_nearest(value, moved.stops))

    def build(self, ipywidgets: Any) -> Any:
        whole = all(isinstance(x, int) for x in (self.low, self.high, self.step, self.value))
        kind = ipywidgets.IntSlider if whole else ipywidgets.FloatSlider
        return kind(min=self.low, max=self.high, step=self.step, value=self.value, readout=False)

    def show_in(self, live: Any) -> None:
        live.max = max(live.max, self.high)  # first, or the ends might cross
        live.min, live.max, live.value = self.low, self.high, self.value
        _label_with_value(live, self)


@dataclass(frozen=True)
class Choice:
    """One of several values: a menu, or with `slider=True` a slider that stops at each.

    If the options depend on the other controls, `follows(**others)` returns them. An option that
    is text is shown through `tr`, or through `shown_as` if that is given.
    """

    name: str
    label: str
    options: Sequence[Any]
    value: Any
    slider: bool = False
    follows: Callable[..., Sequence[Any]] | None = None
    shown_as: Callable[[str], str] = tr

    @property
    def extremes(self) -> Sequence[Any]:
        return (self.options[0], self.options[-1]) if self.slider else self.options

    @property
    def stops(self) -> Sequence[Any]:
        return self.options

    def given(self, /, **settings: Any) -> Self:
        """The control as it stands under these settings of all the controls."""
        value = settings.pop(self.name, self.value)
        if self.follows is None:
            return replace(self, value=value)
        options = list(self.follows(**settings))
        return replace(self, options=options, value=_nearest(value, options))

    def build(self, ipywidgets: Any) -> Any:
        if self.slider:
            return ipywidgets.SelectionSlider(options=self._labelled(), readout=False)
        return ipywidgets.Dropdown(options=self._labelled())

    def show_in(self, live: Any) -> None:
        if tuple(live.options) != self._labelled():
            live.options = self._labelled()
        live.value = self.value
        if self.slider:
            _label_with_value(live, self)
        else:
            _label(live, tr(self.label), columns_of(tr(self.label)))

    def text_of(self, value: Any) -> str:
        return self.shown_as(value) if isinstance(value, str) else _as_text(value)

    def _labelled(self) -> tuple[tuple[str, Any], ...]:
        return tuple((self.text_of(option), option) for option in self.options)


@dataclass(frozen=True)
class Toggle:
    """On or off."""

    name: str
    label: str
    value: bool = False

    @property
    def extremes(self) -> Sequence[Any]:
        return False, True

    @property
    def stops(self) -> Sequence[Any]:
        return False, True

    def given(self, /, **settings: Any) -> Self:
        """The control as it stands under these settings of all the controls."""
        return replace(self, value=settings.get(self.name, self.value))

    def build(self, ipywidgets: Any) -> Any:
        layout = {"width": "auto"}
        return ipywidgets.Checkbox(description=tr(self.label), indent=False, layout=layout)

    def show_in(self, live: Any) -> None:
        live.value = self.value


Control = Slider | Choice | Toggle


class Panel:
    """Live controls. After each move their ranges are put right, then `moved(**settings)` runs."""

    def __init__(self, controls: Sequence[Control], ipywidgets: Any, moved: Callable[..., None]):
        self.controls, self.moved = controls, moved
        self.inputs = {control.name: control.build(ipywidgets) for control in controls}
        self._settling = False
        for live in self.inputs.values():
            live.layout.margin = "2px 16px 2px 0"
            live.observe(self._on_move, names="value")
        self._settle({control.name: control.value for control in controls})

    def _on_move(self, change: Any) -> None:
        if not self._settling:
            self._settle({name: live.value for name, live in self.inputs.items()})

    def _settle(self, settings: dict[str, Any]) -> None:
        self._settling = True
        try:
            for control in self.controls:
                standing = control.given(**settings)
                standing.show_in(self.inputs[control.name])
                settings[control.name] = standing.value
        finally:
            self._settling = False
        self.moved(**settings)


def _nearest(value: Any, stops: Sequence[Any]) -> Any:
    if value in stops:
        return value
    if all(isinstance(stop, Real) for stop in (value, *stops)):
        return min(stops, key=lambda stop: abs(stop - value))
    return stops[0]


def _as_text(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _label_with_value(live: Any, control: Slider | Choice) -> None:
    """In place of ipywidgets' readout, which invites typing that a slider may not honour."""
    text_of = control.text_of if isinstance(control, Choice) else _as_text

    def labelled(value: Any) -> str:
        return tr("{label}: {value}", label=tr(control.label), value=text_of(value))

    room = max(columns_of(labelled(stop)) for stop in control.stops)
    _label(live, labelled(control.value), room)


def _label(live: Any, text: str, characters: int) -> None:
    # A fixed width, so that the track stays under the pointer while the text changes.
    live.description, live.style.description_width = text, f"{characters}ch"
    live.layout.width = f"calc({characters}ch + {TRACK}px)"

"""What a check gives back, and how a notebook shows it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape

from tastelab.checks.markup import as_html

# Blue and orange stay apart under colour blindness, and the words say the same.
BLUE, ORANGE, GREY = "#2a8fd4", "#d55e00", "#999"
CELL_FAILED, NOT_RUN = "its cell failed", "not run yet"
FAULTS = ("wrong", "crashed", CELL_FAILED)


@dataclass(repr=False)
class Notice:
    """A headline over some feedback, as text and as HTML."""

    headline: str
    text: str
    colour: str
    passed_all: bool

    def __repr__(self) -> str:
        return f"{self.headline}\n{self.text}"

    def _repr_html_(self) -> str:
        style = f"border-left: 5px solid {self.colour}; padding: 2px 12px; min-width: 0"
        headline = f"<strong>{escape(self.headline)}</strong>"
        return f'<div style="{style}">{headline}{as_html(self.text)}</div>'


@dataclass(repr=False)
class Check(Notice):
    """The result of the public cases of one question, or of one of its functions."""

    state: str
    diagnosis: list[str] = field(default_factory=list)  # Each named cause or located line.

    @classmethod
    def of(cls, name: str, state: str, text: str, diagnosis: list[str]) -> "Check":
        is_right = state == "right"
        mark, colour = (
            ("✓", BLUE) if is_right else ("✗", ORANGE) if state in FAULTS else ("○", GREY)
        )
        return cls(f"{mark} {name}: {state}", text, colour, is_right, state, diagnosis)


def briefly(error: BaseException, words: str) -> BaseException:
    """Return the error, for which IPython will show these words in place of our own frames."""
    vars(error)["_render_traceback_"] = lambda: [f"{type(error).__name__}: {words}"]
    return error


@contextmanager
def stoppable() -> Iterator[None]:
    """Let Stop end the cell, and Run All with it, without a page of traceback."""
    try:
        yield
    except KeyboardInterrupt as stop:
        words = "You stopped this cell. Nothing is lost.\nIf it was slow, does each loop end?"
        raise briefly(stop, words) from None

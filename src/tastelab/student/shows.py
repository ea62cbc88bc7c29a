"""What a question's show.py is written with: its experiments, and the cells that show them."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from matplotlib.figure import Figure

# The graded functions, by name: the group's in a notebook, and the reference's in a build.
Functions = SimpleNamespace


@dataclass(frozen=True)
class Picture:
    figure: Figure
    alt: str  # What it shows, with its figures, for someone who cannot see it.


@dataclass(frozen=True)
class Experiment:
    run: Callable[[Any, Functions], Any]
    needs: tuple[str, ...]


@dataclass(frozen=True)
class Show:
    run: Callable[..., Picture | None]
    needs: tuple[str, ...]


def experiment(*needs: str) -> Callable[[Callable[[Any, Functions], Any]], Experiment]:
    """Mark a function of the section's data and the graded functions, of which it calls `needs`.

    The build stores its result under its name, for lessons to quote and for `lab.results`.
    """
    return lambda run: Experiment(run, needs)


def show(*needs: str) -> Callable[[Callable[..., Picture | None]], Show]:
    """Make a function into a method of `lab`, which waits until the functions `needs` are right.

    The function is given `lab` first. It prints what it has to say, and may return a picture.
    """
    return lambda run: Show(run, needs)

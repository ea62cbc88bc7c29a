"""The kinds of picture that several questions draw. None of them touches pyplot's state."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tastelab.activity.lab.data import Data
from tastelab.activity.lab.trial import COUNTS
from tastelab.student.shows import Picture

# Okabe and Ito's colours. Markers repeat whatever colour says.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#777777"]
MARKERS = "osD^vPX*"


def canvas(
    width: float = 6.6, height: float = 3.5, sides: tuple = (0.12, 0.97), n_panels: int = 1
) -> Any:
    """Return a figure and its axes. Margins are fixed, since automatic layout doubles the time."""
    figure = Figure((width, height))
    left, right = sides
    margins = {"left": left, "right": right, "bottom": 0.55 / height, "top": 1 - 0.4 / height}
    return figure, figure.subplots(1, n_panels, gridspec_kw={**margins, "wspace": 0.3})


def label(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set_title(title, y=1)
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)


def lines(
    title: str,
    x_label: str,
    y_label: str,
    x: Sequence[float],
    series: dict[str, Any],
    mean_error: float | None = None,
) -> Picture:
    """Draw each series against `x`, and the error of the global mean as a dashed line."""
    figure, axes = canvas()
    alt = f"{title}. A line chart of {y_label} against {x_label}."
    for (name, y), colour, marker in zip(series.items(), COLOURS, MARKERS):
        axes.plot(x, y, color=colour, marker=marker, label=name)
        alt += f" {name}: " + ", ".join(f"{b:.2f} at {a:g}" for a, b in zip(x, y)) + "."
    if mean_error is not None:
        axes.axhline(mean_error, color="#777777", linestyle="--", label="global mean")
        alt += f" The global mean scores {mean_error:.2f}."
    if len(series) > 1 or mean_error is not None:
        axes.legend(frameon=False)
    axes.set_xticks(x)
    label(axes, title, x_label, y_label)
    return Picture(figure, alt)


def descent(title: str, x_label: str, y_label: str, values: Sequence[float]) -> Picture:
    return lines(title, x_label, y_label, range(1, len(values) + 1), {y_label: values})


def cold_start(curves: dict[str, np.ndarray], mean_error: float) -> Picture:
    labels = "Getting to know a newcomer", "ratings revealed", "RMSE on their other titles (stars)"
    return lines(*labels, COUNTS, curves, mean_error)


def bars(title: str, errors: dict[str, float]) -> Picture:
    figure, axes = canvas(height=1.2 + 0.38 * len(errors), sides=(0.3, 0.97))
    drawn = axes.barh(list(errors), list(errors.values()), color=COLOURS[0], height=0.6)
    axes.bar_label(drawn, fmt="%.3f", padding=4)
    axes.set_xlim(0, 1.15 * max(errors.values()))
    axes.invert_yaxis()
    label(axes, title, "RMSE (stars; lower is better)", "method")
    figures = ", ".join(f"{name} {error:.3f}" for name, error in errors.items())
    return Picture(figure, f"{title}. A bar chart of RMSE, where lower is better: {figures}.")


def by_genre(data: Data, table: np.ndarray) -> tuple[float, float]:
    """Return the mean similarity of two titles of the same genre, and of two that differ."""
    same = np.equal.outer(data.title_genres, data.title_genres)
    return table[same & ~np.eye(len(same), dtype=bool)].mean(), table[~same].mean()


def similarities(data: Data, tables: dict[str, np.ndarray]) -> Picture:
    figure, panels = canvas(10.5, 4.3, (0.08, 0.93), n_panels=2)
    order = np.argsort(data.title_genres, kind="stable")
    sizes = np.bincount(data.title_genres)
    middles = sizes.cumsum() - sizes / 2 - 0.5
    alt = "Two heat maps of the similarity between titles, sorted by genre."
    for axes, (name, table) in zip(panels, tables.items()):
        sorted_table = table[np.ix_(order, order)]
        image = axes.imshow(sorted_table, cmap="RdBu", vmin=-1, vmax=1, interpolation="nearest")
        axes.set_xticks(middles, data.genre_names, fontsize=9 if len(sizes) < 6 else 6)
        axes.set_yticks(middles, data.genre_names, fontsize=9)
        label(axes, name, "titles, by genre", "titles, by genre")
        within, across = by_genre(data, table)
        alt += f" {name} averages {within:.2f} within a genre and {across:.2f} between genres."
    figure.colorbar(image, ax=panels, label="similarity", ticks=[-1, 0, 1], fraction=0.04, pad=0.03)
    return Picture(figure, alt)

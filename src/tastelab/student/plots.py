"""The pictures. Each function returns a figure, and leaves pyplot's state alone."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .experiments import COUNTS, FACTOR_COUNTS, NEIGHBOR_COUNTS, WEAK_REG, Data

# Okabe and Ito's colours. Markers repeat whatever colour says.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#777777"]
MARKERS = "osD^vPX*"


def png(figure: Figure) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=90, facecolor="white", metadata={"Software": None})
    return image.getvalue()


def _canvas(
    width: float = 6.6, height: float = 3.5, sides: tuple = (0.12, 0.97), n_panels: int = 1
) -> Any:
    """Margins are fixed, since automatic layout doubles the time that a picture takes."""
    figure = Figure((width, height))
    left, right = sides
    margins = {"left": left, "right": right, "bottom": 0.55 / height, "top": 1 - 0.4 / height}
    return figure, figure.subplots(1, n_panels, gridspec_kw={**margins, "wspace": 0.3})


def _label(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set_title(title, y=1)
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)


def _lines(
    title: str, x_label: str, y_label: str, x: Sequence[float], series: dict[str, Any], **mark: Any
) -> Figure:
    figure, axes = _canvas()
    for (name, y), colour, marker in zip(series.items(), COLOURS, MARKERS):
        axes.plot(x, y, color=colour, marker=marker, label=name)
    if mark:
        axes.axhline(color="#777777", linestyle="--", **mark)
    if len(series) + bool(mark) > 1:
        axes.legend(frameon=False)
    axes.set_xticks(x)
    _label(axes, title, x_label, y_label)
    return figure


def matrix(data: Data) -> Figure:
    figure, (grid, tail) = _canvas(10, 3.7, (0.07, 0.97), n_panels=2)
    corner = np.ma.masked_equal(data.train[:50, :60], 0)
    stars = colormaps["viridis_r"].resampled(5)
    image = grid.imshow(
        corner, cmap=stars, vmin=0.5, vmax=5.5, aspect="auto", interpolation="nearest"
    )
    figure.colorbar(image, ticks=range(1, 6), label="stars")
    _label(grid, f"The first {len(corner)} users (white is unrated)", "title", "user")
    counts = np.sort(np.count_nonzero(data.train, axis=0))[::-1]
    tail.stairs(counts, fill=True, color=COLOURS[0])
    _label(tail, "The long tail", "titles, most rated first", "number of ratings")
    return figure


def similarities(data: Data, tables: dict[str, np.ndarray]) -> Figure:
    figure, panels = _canvas(10.5, 4.3, (0.08, 0.93), n_panels=2)
    order = np.argsort(data.title_genres, kind="stable")
    sizes = np.bincount(data.title_genres)
    middles = sizes.cumsum() - sizes / 2 - 0.5
    for axes, (name, table) in zip(panels, tables.items()):
        sorted_table = table[np.ix_(order, order)]
        image = axes.imshow(sorted_table, cmap="RdBu", vmin=-1, vmax=1, interpolation="nearest")
        axes.set_xticks(middles, data.genre_names, fontsize=9 if len(sizes) < 6 else 6)
        axes.set_yticks(middles, data.genre_names, fontsize=9)
        _label(axes, name, "titles, by genre", "titles, by genre")
    figure.colorbar(image, ax=panels, label="similarity", ticks=[-1, 0, 1], fraction=0.04, pad=0.03)
    return figure


def neighbors(errors: np.ndarray, mean_error: float) -> Figure:
    labels = "How many neighbours?", "number of neighbours", "held-out RMSE (stars)"
    return _lines(*labels, NEIGHBOR_COUNTS, {"item CF": errors}, y=mean_error, label="global mean")


def shrinkage(penalties: list[float], lengths: dict[str, list[float]]) -> Figure:
    labels = "The penalty shrinks a user's vector", "reg", "length, as a share of the longest"
    figure = _lines(*labels, penalties, lengths)
    figure.axes[0].set_xscale("log")
    figure.axes[0].set_xticks(penalties, [f"{penalty:g}" for penalty in penalties])
    figure.axes[0].minorticks_off()
    return figure


def descent(title: str, x_label: str, y_label: str, values: Sequence[float]) -> Figure:
    return _lines(title, x_label, y_label, range(1, len(values) + 1), {y_label: values})


def overfitting(errors: np.ndarray) -> Figure:
    series = {"training ratings": errors[0], "held-out ratings": errors[1]}
    title = f"More factors, with little penalty (reg = {WEAK_REG})"
    return _lines(title, "number of factors", "RMSE (stars)", FACTOR_COUNTS, series)


def factor_space(data: Data, factors: np.ndarray) -> Figure:
    # Imported here because it takes a second, and one picture needs it.
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import adjusted_rand_score
    from sklearn.preprocessing import normalize

    # How good a title is varies as much as its genre does, and would smear the clusters.
    quality = np.average(data.train, axis=0, weights=data.train.astype(bool))[:, None]
    directions = normalize(factors - LinearRegression().fit(quality, factors).predict(quality))
    points = PCA(3).fit_transform(directions)
    clusters = KMeans(len(data.genre_names), n_init=5, random_state=0).fit_predict(directions)
    agreement = adjusted_rand_score(data.title_genres, clusters)
    figure, panels = _canvas(10.5, 4, (0.08, 0.86), n_panels=2)
    for other, axes in enumerate(panels, 1):
        for code, (name, colour, marker) in enumerate(zip(data.genre_names, COLOURS, MARKERS)):
            own = points[data.title_genres == code]
            axes.scatter(own[:, 0], own[:, other], color=colour, marker=marker, label=name)
        title = ["Titles in factor space", f"Another view (k-means agreement {agreement:.2f})"]
        _label(axes, title[other - 1], "principal component 1", f"principal component {other + 1}")
    panels[1].legend(
        title="planted genre", frameon=False, loc="center left", bbox_to_anchor=(1, 0.5)
    )
    return figure


def bars(title: str, errors: dict[str, float]) -> Figure:
    figure, axes = _canvas(height=1.2 + 0.38 * len(errors), sides=(0.3, 0.97))
    drawn = axes.barh(list(errors), list(errors.values()), color=COLOURS[0], height=0.6)
    axes.bar_label(drawn, fmt="%.3f", padding=4)
    axes.set_xlim(0, 1.15 * max(errors.values()))
    axes.invert_yaxis()
    _label(axes, title, "RMSE (stars; lower is better)", "method")
    return figure


def cold_start(curves: dict[str, np.ndarray], mean_error: float) -> Figure:
    labels = "Getting to know a newcomer", "ratings revealed", "RMSE on their other titles (stars)"
    return _lines(*labels, COUNTS, curves, y=mean_error, label="global mean")

"""The picture of the matrix, and the error of the global mean."""

import numpy as np
from matplotlib import colormaps

from tastelab.activity.lab import Data, Functions, Lab, Picture, experiment, plots, show
from tastelab.activity.lab.trial import Trial


@experiment("rmse")
def mean_error(data: Data, f: Functions) -> float:
    trial = Trial(data, f)
    return trial.error(trial.flat)


@show()
def show_matrix(lab: Lab) -> Picture:
    train = lab.data.train
    figure, (grid, tail) = plots.canvas(10, 3.7, (0.07, 0.97), n_panels=2)
    corner = np.ma.masked_equal(train[:50, :60], 0)
    stars = colormaps["viridis_r"].resampled(5)
    image = grid.imshow(
        corner, cmap=stars, vmin=0.5, vmax=5.5, aspect="auto", interpolation="nearest"
    )
    figure.colorbar(image, ticks=range(1, 6), label="stars")
    plots.label(grid, f"The first {len(corner)} users (white is unrated)", "title", "user")
    counts = np.sort(np.count_nonzero(train, axis=0))[::-1]
    tail.stairs(counts, fill=True, color=plots.COLOURS[0])
    plots.label(
        tail, "Some titles get many more ratings", "titles, most rated first", "number of ratings"
    )
    alt = (
        f"A grid of users by titles, of which {counts.sum() / train.size:.0%} is rated, beside "
        f"a chart of ratings per title that falls from {counts[0]} to {counts[-1]}."
    )
    return Picture(figure, alt)

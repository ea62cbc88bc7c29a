"""Plain cosine beside adjusted cosine."""

import numpy as np

from tastelab.activity.lab import Data, Functions, Lab, Picture, experiment, plots, show


@experiment()
def genre_cosines(data: Data, f: Functions) -> tuple[float, float]:
    return plots.by_genre(data, data.rounded_similarity)


@show("adjusted_cosine_similarity")
def show_similarities(lab: Lab) -> Picture:
    train = lab.data.train.astype(float)
    squares = (train**2).T @ train.astype(bool)
    plain = train.T @ train / np.sqrt(squares * squares.T).clip(1)
    tables = {"Plain cosine": plain, "Adjusted cosine": lab.data.title_similarity}
    return plots.similarities(lab.data, tables)

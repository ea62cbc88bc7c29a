"""Pearson beside adjusted cosine, and a zero-filled SVD beside ALS."""

import numpy as np
import pandas as pd

from tastelab.activity.lab import Data, Functions, Lab, Picture, experiment, plots, show
from tastelab.activity.lab.trial import Trial


@experiment("rmse")
def svd_error(data: Data, f: Functions) -> float:
    left, sizes, right = np.linalg.svd(data.train, full_matrices=False)
    rank = data.n_factors
    return Trial(data, f).error(left[:, :rank] * sizes[:rank] @ right[:rank])


@show()
def show_pearson(lab: Lab) -> Picture:
    pearson = pd.DataFrame(lab.data.train).replace(0, np.nan).corr().fillna(0).to_numpy()
    tables = {"Pearson correlation": pearson, "Adjusted cosine": lab.data.title_similarity}
    return plots.similarities(lab.data, tables)


@show()
def show_svd(lab: Lab) -> Picture:
    labels = {"svd_error": "zero-filled SVD", "mean_error": "global mean", "als_error": "ALS"}
    errors = {label: lab.stored[name] for name, label in labels.items()}
    return plots.bars(f"Held-out ratings, {lab.data.n_factors} factors", errors)

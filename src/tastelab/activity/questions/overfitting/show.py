"""Training and held-out error against the number of factors."""

import numpy as np

from tastelab.activity.lab import Data, Functions, Lab, Picture, experiment, plots, show
from tastelab.activity.lab.trial import FACTOR_COUNTS, Trial

WEAK_REG = 0.1


@experiment("rmse", "als")
def overfitting(data: Data, f: Functions) -> np.ndarray:
    """Return the training errors, then the held-out errors, for each of FACTOR_COUNTS."""
    trial, known, errors = Trial(data, f), data.train.nonzero(), []
    for n_factors in FACTOR_COUNTS:
        users, items, _ = trial.fit(data.train, data.train_mean, n_factors, WEAK_REG)
        fitted = trial.flat + users @ items.T
        errors.append([f.rmse(fitted[known], data.train[known]), trial.error(fitted)])
    return np.array(errors, dtype=float).T


@show("als")
def show_overfitting(lab: Lab) -> Picture:
    [(training, held_out)] = lab.results("overfitting")
    series = {"training ratings": training, "held-out ratings": held_out}
    title = f"More factors, with little penalty (reg = {WEAK_REG})"
    return plots.lines(title, "number of factors", "RMSE (stars)", FACTOR_COUNTS, series)

"""The held-out error of gradient descent, pass by pass."""

import numpy as np

from tastelab.activity.lab import Data, Functions, Lab, Picture, experiment, plots, show
from tastelab.activity.lab.trial import Trial

N_PASSES, LEARNING_RATE, PENALTY = 8, 0.08, 0.03


@experiment("rmse", "sgd_step")
def sgd_errors(data: Data, f: Functions) -> np.ndarray:
    train, mean, rng = data.train, data.train_mean, np.random.RandomState(0)
    alpha, beta = (np.zeros(size) for size in train.shape)
    u, v = (rng.normal(0, 0.2, (size, data.n_factors)) for size in train.shape)
    trial, errors = Trial(data, f), []
    for _ in range(N_PASSES):
        for a, b in rng.permutation(np.argwhere(train)).tolist():
            alpha[a], beta[b], u[a], v[b] = f.sgd_step(
                float(train[a, b]), mean, alpha[a], beta[b], u[a], v[b], LEARNING_RATE, PENALTY
            )
        errors.append(trial.error(mean + np.add.outer(alpha, beta) + u @ v.T))
    return np.array(errors)


@show("sgd_step")
def show_sgd(lab: Lab) -> Picture:
    labels = "Learning one rating at a time", "pass over the ratings", "held-out RMSE (stars)"
    return plots.descent(*labels, *lab.results("sgd_errors"))

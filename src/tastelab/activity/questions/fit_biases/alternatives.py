"""Right answers in other styles, all model-written."""

import numpy as np
import pandas as pd

from tastelab.solutions import global_mean


def fit_biases_by_loops(ratings, reg, n_iter):
    mu = global_mean(ratings)
    beta = [0] * len(ratings[0])
    for _ in range(n_iter):
        rows = [[r - mu - b for r, b in zip(row, beta) if r] for row in ratings]
        alpha = [sum(left) / (len(left) + reg) for left in rows]
        columns = [[r - mu - a for r, a in zip(column, alpha) if r] for column in zip(*ratings)]
        beta = [sum(left) / (len(left) + reg) for left in columns]
    return mu, alpha, beta


def fit_biases_by_arrays(R, lam, n):
    u, i = R.nonzero()
    mu, b = R[u, i].mean(), np.zeros(R.shape[1])
    for _ in range(n):
        a = np.bincount(u, R[u, i] - mu - b[i], len(R)) / ((R != 0).sum(1) + lam)
        b = np.bincount(i, R[u, i] - mu - a[u], len(b)) / ((R != 0).sum(0) + lam)
    return mu, a, b


def fit_biases_by_frames(ratings, reg, n_iter):
    table = pd.DataFrame(np.where(ratings > 0, ratings, np.nan))
    mean, beta = table.sum().sum() / table.count().sum(), 0
    for _ in range(n_iter):
        alpha = (table - mean - beta).sum(axis=1) / (table.count(axis=1) + reg)
        beta = (table - mean).sub(alpha, axis=0).sum() / (table.count() + reg)
    return mean, alpha, beta

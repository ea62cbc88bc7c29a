"""Right answers in other styles, all model-written."""

import numpy as np
import pandas as pd

from tastelab.solutions import rmse, solve_factors


def als_by_loops(ratings, item_factors, mean, reg, n_iter):
    V, history = item_factors, []
    while len(history) < n_iter:
        U = solve_factors(ratings, V, mean, reg)
        V = solve_factors(np.transpose(ratings), U, mean=mean, reg=reg)
        loss = reg * (np.linalg.norm(U) ** 2 + np.linalg.norm(V) ** 2)
        for a, j in zip(*np.nonzero(ratings)):
            loss += (ratings[a][j] - mean - np.dot(U[a], V[j])) ** 2
        history.append(loss)
    return U, V, history


def als_by_arrays(R, V, mu, lam, n):
    L = np.empty(n)
    for t in range(n):
        U = solve_factors(R, V, mu, lam)
        V = solve_factors(R.T, U, mu, lam)
        L[t] = np.square((R != 0) * (mu + U @ V.T - R)).sum() + lam * np.square(np.r_[U, V]).sum()
    return [U, V, L]


def als_by_frames(ratings, item_factors, mean, reg, n_iter):
    known, losses = ratings.nonzero(), pd.Series(0.0, index=range(n_iter))
    for turn in losses.index:
        users = solve_factors(ratings, item_factors, mean, reg)
        item_factors = solve_factors(ratings.T, users, mean, reg)
        fitted = mean + users.dot(item_factors.T)
        size = pd.DataFrame(np.vstack([users, item_factors])).pow(2).sum().sum()
        losses[turn] = rmse(fitted[known], ratings[known]) ** 2 * len(known[0]) + reg * size
    return pd.DataFrame(users), item_factors, losses

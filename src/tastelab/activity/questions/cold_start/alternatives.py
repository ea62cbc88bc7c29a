"""Right answers in other styles, all model-written."""

import numpy as np
import pandas as pd

from tastelab.solutions import rmse, solve_factors


def predict_newcomer_by_loops(history, item_factors, mean, reg):
    [u] = solve_factors(np.array([history]), item_factors, mean, reg)
    return [mean + np.dot(u, v) for v in item_factors]


def predict_newcomer_by_arrays(h, V, mu, lam):
    A = np.vstack([V[h != 0], np.sqrt(lam) * np.eye(V.shape[1])])
    b = np.r_[h[h != 0] - mu, np.zeros(V.shape[1])]
    return V @ np.linalg.lstsq(A, b, rcond=None)[0] + mu


def predict_newcomer_by_frames(history, item_factors, mean, reg):
    from sklearn.linear_model import Ridge

    if not history.any():
        return pd.Series(mean, index=range(len(history)))
    model = Ridge(alpha=reg, fit_intercept=False)
    model.fit(item_factors[history > 0], history[history > 0] - mean)
    return pd.Series(model.predict(item_factors) + mean)


def cold_start_curve_by_loops(predict, newcomers, order, counts):
    result = []
    for n in counts:
        squares = []
        for u in range(len(newcomers)):
            seen = np.zeros_like(newcomers[u])
            for j in order[u][:n]:
                seen[j] = newcomers[u][j]
            guess = predict(seen)
            squares += [(guess[j] - newcomers[u][j]) ** 2 for j in order[u][max(counts) :]]
        result.append((sum(squares) / len(squares)) ** 0.5)
    return result


def cold_start_curve_by_arrays(predict, N, order, counts):
    rank = order.argsort(axis=1)
    test = rank >= np.max(counts)
    guesses = (np.apply_along_axis(predict, 1, N * (rank < n)) for n in counts)
    return np.array([rmse(P[test], N[test]) for P in guesses])


def cold_start_curve_by_frames(predict, newcomers, order, counts):
    rows = []
    for n in counts:
        for stars, ranked in zip(newcomers, order):
            guess = predict(np.where(np.isin(np.arange(len(stars)), ranked[:n]), stars, 0))
            rows += [(n, (guess[j] - stars[j]) ** 2) for j in ranked[max(counts) :]]
    return pd.DataFrame(rows).groupby(0, sort=False)[1].mean() ** 0.5

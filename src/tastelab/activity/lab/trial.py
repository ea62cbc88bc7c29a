"""The settings and the steps that several experiments share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tastelab.activity.lab.data import Data, Ratings, untie
from tastelab.student.shows import Functions

N_NEIGHBORS = 10
REG = 2.0
N_ITER = 10
BIAS_REG = 3.0
NEIGHBOR_COUNTS = [1, 2, 3, 5, 10, 20]
FACTOR_COUNTS = [1, 2, 3, 5, 10, 20]
COUNTS = [0, 1, 3, 10]


class Trial:
    """Fits recommenders with the functions that it is given, and scores them on the hold-out."""

    def __init__(self, data: Ratings, f: Functions, reg: float = REG) -> None:
        self.data, self.f, self.reg = data, f, reg
        users, items, self.actual = np.transpose(data.holdout)
        self.users, self.items = users.astype(int), items.astype(int)
        self.flat = np.full(data.train.shape, data.train_mean)

    def error(self, predictions: np.ndarray) -> float:
        """Return the held-out RMSE of a full matrix of predictions."""
        return float(self.f.rmse(predictions[self.users, self.items], self.actual))

    def cf_error(
        self, similarity: np.ndarray, baseline: np.ndarray, n_neighbors: int, by_user: bool = False
    ) -> float:
        ratings, pairs = self.data.train, zip(self.users.tolist(), self.items.tolist())
        if by_user:
            ratings, baseline, pairs = ratings.T, baseline.T, zip(self.items, self.users)
        predicted = [
            self.f.predict_cf(ratings, similarity, baseline, row, column, n_neighbors)
            for row, column in pairs
        ]
        return float(self.f.rmse(np.array(predicted, dtype=float), self.actual))

    def fit(self, ratings: np.ndarray, mean: float, n_factors: int, reg: float) -> list[Any]:
        """Return the user factors, title factors and losses of ALS."""
        start = self.data.start_factors[:, :n_factors]
        return [np.asarray(part) for part in self.f.als(ratings, start, mean, reg, N_ITER)]

    def model(self) -> list[np.ndarray]:
        """Run ALS on the training ratings, with the usual settings."""
        return self.fit(self.data.train, self.data.train_mean, self.data.n_factors, self.reg)

    def als_error(self) -> float:
        user_factors, item_factors, _ = self.model()
        return self.error(self.flat + user_factors @ item_factors.T)

    def bias_errors(self) -> dict[str, float]:
        train = self.data.train
        mean, user_biases, item_biases = self.f.fit_biases(train, BIAS_REG, N_ITER)
        baseline = mean + np.add.outer(np.asarray(user_biases), np.asarray(item_biases))
        residuals = np.where(train, train - baseline, 0)
        # Adding 10 keeps any residual from being read as "unrated". ALS takes the 10 off again.
        lifted = np.where(train, residuals + 10, 0)
        users, items, _ = self.fit(lifted, 10.0, self.data.n_factors - 1, self.reg)
        by_title, by_user = (untie(_zero_filled_cosine(r)) for r in (residuals, residuals.T))
        return {
            "biases only": self.error(baseline),
            "item CF with biases": self.cf_error(by_title, baseline, N_NEIGHBORS),
            "user CF with biases": self.cf_error(by_user, baseline, N_NEIGHBORS, by_user=True),
            "ALS with biases": self.error(baseline + users @ items.T),
        }


def _zero_filled_cosine(columns: np.ndarray) -> np.ndarray:
    gram = columns.T @ columns
    lengths = np.sqrt(np.maximum(gram.diagonal(), 1e-12))
    return gram / np.outer(lengths, lengths)


def fold_in(data: Data, f: Functions, history: np.ndarray) -> np.ndarray:
    """Predict every title for a newcomer with this history."""
    factors, mean = data.learned_factors, data.train_mean
    return np.asarray(f.predict_newcomer(np.asarray(history), factors, mean, REG))


def curve(data: Data, f: Functions, predict: Callable) -> np.ndarray:
    """Return the error of `predict` on the newcomers, for each of COUNTS."""
    return np.asarray(f.cold_start_curve(predict, data.newcomers, data.order, COUNTS[:]))


def comparison(mean_error: float, cf_errors: np.ndarray, als_error: float) -> dict[str, float]:
    """Label the three methods' held-out errors."""
    cf_error = cf_errors[NEIGHBOR_COUNTS.index(N_NEIGHBORS)]
    return {"global mean": mean_error, "item CF": cf_error, "ALS": als_error}

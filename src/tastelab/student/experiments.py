"""The experiments behind the notebook's pictures. Each runs the functions that it is given."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

N_NEIGHBORS = 10
REG = 2.0
N_ITER = 10
WEAK_REG = 0.1
BIAS_REG = 3.0
DAMPING = 5
HALFWAY = 3
NEIGHBOR_COUNTS = [1, 2, 3, 5, 10, 20]
FACTOR_COUNTS = [1, 2, 3, 5, 10, 20]
COUNTS = [0, 1, 3, 10]
SGD_PASSES = 8

# The functions that each experiment calls, itself or through another experiment.
NEEDS = {
    "mean_error": ["rmse"],
    "cf_errors": ["rmse", "predict_cf"],
    "als_error": ["rmse", "als"],
    "overfitting": ["rmse", "als"],
    "cf_curve": ["cold_start_curve", "predict_cf", "global_mean"],
    "als_curve": ["cold_start_curve", "predict_newcomer"],
    "blend_curve": ["cold_start_curve", "predict_newcomer", "popularity_prior", "blend"],
    "new_title_errors": ["rmse", "predict_new_item"],
    "bias_errors": ["rmse", "predict_cf", "als", "fit_biases"],
    "svd_error": ["rmse"],
    "sgd_errors": ["rmse", "sgd_step"],
}
# The parts of the data that the set-up cell turns into notebook variables.
VARIABLES = [
    "train",
    "train_mean",
    "holdout",
    "titles",
    "genre_names",
    "title_genres",
    "title_similarity",
    "user_baseline",
    "start_factors",
    "learned_factors",
]


def findings(results: dict[str, Any]) -> dict[str, float]:
    """The three figures that q7 asks for."""
    cf_error = results["cf_errors"][NEIGHBOR_COUNTS.index(N_NEIGHBORS)]
    return {"mean": results["mean_error"], "cf": float(cf_error), "als": results["als_error"]}


def untie(similarity: np.ndarray) -> np.ndarray:
    """Break ties far below any printed digit, so that every sort picks the same neighbours."""
    index = np.arange(len(similarity))
    return similarity * (1 - 1e-9 * np.add.outer(index, index))


class Data(SimpleNamespace):
    """What the notebook is told about its service, and the tables that follow from that."""

    @property
    def title_similarity(self) -> np.ndarray:
        return untie(self.rounded_similarity)

    @property
    def user_baseline(self) -> np.ndarray:
        return np.outer(self.user_levels, np.ones(len(self.titles)))


def zero_filled_cosine(columns: np.ndarray) -> np.ndarray:
    gram = columns.T @ columns
    lengths = np.sqrt(np.maximum(gram.diagonal(), 1e-12))
    return gram / np.outer(lengths, lengths)


class Experiments:
    def __init__(self, data: Data, functions: Any, reg: float = REG) -> None:
        self.data, self.f, self.reg = data, functions, reg
        users, items, self.actual = np.transpose(data.holdout)
        self.users, self.items = users.astype(int), items.astype(int)
        self.flat = np.full(data.train.shape, data.train_mean)

    def _held_out(self, predictions: np.ndarray) -> float:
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

    def _fit(self, ratings: np.ndarray, mean: float, n_factors: int, reg: float) -> list[Any]:
        start = self.data.start_factors[:, :n_factors]
        return [np.asarray(part) for part in self.f.als(ratings, start, mean, reg, N_ITER)]

    def _curve(self, predict: Callable) -> np.ndarray:
        data = self.data
        return np.asarray(self.f.cold_start_curve(predict, data.newcomers, data.order, COUNTS[:]))

    def fold_in(self, history: np.ndarray) -> np.ndarray:
        factors, mean = self.data.learned_factors, self.data.train_mean
        return np.asarray(self.f.predict_newcomer(np.asarray(history), factors, mean, self.reg))

    def blended(self) -> Callable:
        prior = np.asarray(self.f.popularity_prior(self.data.train, self.data.train_mean, DAMPING))
        return lambda history: np.asarray(
            self.f.blend(self.fold_in(history), prior, int(np.count_nonzero(history)), HALFWAY)
        )

    def mean_error(self) -> float:
        return self._held_out(self.flat)

    def cf_errors(self) -> np.ndarray:
        """Held-out error for each of NEIGHBOR_COUNTS."""
        similarity, baseline = self.data.title_similarity, self.data.user_baseline
        return np.array([self.cf_error(similarity, baseline, n) for n in NEIGHBOR_COUNTS])

    def model(self) -> list[np.ndarray]:
        """User factors, title factors and losses."""
        return self._fit(self.data.train, self.data.train_mean, self.data.n_factors, self.reg)

    def als_error(self) -> float:
        user_factors, item_factors, _ = self.model()
        return self._held_out(self.flat + user_factors @ item_factors.T)

    def overfitting(self) -> np.ndarray:
        """Training errors, then held-out errors, for each of FACTOR_COUNTS under a weak penalty."""
        train, errors = self.data.train, []
        known = train.nonzero()
        for n_factors in FACTOR_COUNTS:
            users, items, _ = self._fit(train, self.data.train_mean, n_factors, WEAK_REG)
            fitted = self.flat + users @ items.T
            errors.append([self.f.rmse(fitted[known], train[known]), self._held_out(fitted)])
        return np.array(errors, dtype=float).T

    def cf_curve(self) -> np.ndarray:
        similarity = self.data.title_similarity

        def predict(history: np.ndarray) -> np.ndarray:
            row = np.array([history])
            level = self.f.global_mean(row) if row.any() else self.data.train_mean
            baseline = np.full(row.shape, float(level))
            return np.array(
                [
                    self.f.predict_cf(row, similarity, baseline, 0, item, N_NEIGHBORS)
                    for item in range(len(similarity))
                ]
            )

        return self._curve(predict)

    def als_curve(self) -> np.ndarray:
        return self._curve(self.fold_in)

    def blend_curve(self) -> np.ndarray:
        return self._curve(self.blended())

    def new_title_errors(self) -> dict[str, float]:
        data, actual = self.data, self.data.new_ratings.T.ravel()
        by_genre = [
            self.f.predict_new_item(data.train, data.title_genres, genre, data.train_mean)
            for genre in data.new_genres.tolist()
        ]
        return {
            "global mean": float(self.f.rmse(np.full(len(actual), data.train_mean), actual)),
            "mean in the genre": float(self.f.rmse(np.concatenate(by_genre), actual)),
        }

    def bias_errors(self) -> dict[str, float]:
        train = self.data.train
        mean, user_biases, item_biases = self.f.fit_biases(train, BIAS_REG, N_ITER)
        baseline = mean + np.add.outer(np.asarray(user_biases), np.asarray(item_biases))
        residuals = np.where(train, train - baseline, 0)
        # Lifted by 10, no residual can be taken for "unrated"; als subtracts the 10 again.
        lifted = np.where(train, residuals + 10, 0)
        users, items, _ = self._fit(lifted, 10, self.data.n_factors - 1, self.reg)
        by_title, by_user = (untie(zero_filled_cosine(r)) for r in (residuals, residuals.T))
        return {
            "biases only": self._held_out(baseline),
            "item CF with biases": self.cf_error(by_title, baseline, N_NEIGHBORS),
            "user CF with biases": self.cf_error(by_user, baseline, N_NEIGHBORS, by_user=True),
            "ALS with biases": self._held_out(baseline + users @ items.T),
        }

    def svd_error(self) -> float:
        left, sizes, right = np.linalg.svd(self.data.train, full_matrices=False)
        rank = self.data.n_factors
        return self._held_out(left[:, :rank] * sizes[:rank] @ right[:rank])

    def sgd_errors(self) -> np.ndarray:
        """Held-out error after each pass over the training ratings."""
        train, mean, rng = self.data.train, self.data.train_mean, np.random.RandomState(0)
        alpha, beta = (np.zeros(size) for size in train.shape)
        u, v = (rng.normal(0, 0.2, (size, self.data.n_factors)) for size in train.shape)
        errors = []
        for _ in range(SGD_PASSES):
            for a, b in rng.permutation(np.argwhere(train)).tolist():
                alpha[a], beta[b], u[a], v[b] = self.f.sgd_step(
                    float(train[a, b]), mean, alpha[a], beta[b], u[a], v[b], 0.08, 0.03
                )
            errors.append(self._held_out(mean + np.add.outer(alpha, beta) + u @ v.T))
        return np.array(errors)

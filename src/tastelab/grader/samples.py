"""Inputs drawn from a section's own data."""

from typing import Any

import numpy as np

from tastelab.grader.hidden import clear_winners
from tastelab.student.experiments import COUNTS, N_NEIGHBORS, REG, Data

# Only q2 has a time limit that needs the whole matrix. A corner keeps the other checks quick.
MAX_USERS, MAX_TITLES = 40, 30
Q2_CPU_SECONDS = 0.3


def sample(data: Data, rng: np.random.RandomState, function: str) -> tuple[Any, ...]:
    """Users are shuffled and thinned, so that no table in the notebook holds the answer."""
    users = rng.permutation(len(data.train))
    if function == "adjusted_cosine_similarity":
        popular = np.argsort(-np.count_nonzero(data.train, axis=0), kind="stable")[:10]
        i, j = rng.permutation(popular)[:2].tolist()
        return data.train[users[len(users) // 20 :]].tolist(), i, j

    items = rng.permutation(len(data.titles))[:MAX_TITLES]
    ratings = data.train[np.ix_(users[:MAX_USERS], items)]
    mean, genres = data.train_mean, data.title_genres[items]
    factors = (data.learned_factors[items] + rng.normal(0, 0.2, (len(items), 1))).round(3)
    user = int(np.count_nonzero(ratings, axis=1).argmax())
    guesses = (mean + rng.normal(0, 0.7, (2, len(items)))).round(2)
    match function:
        case "missing_fraction" | "global_mean":
            return (ratings,)
        case "rmse":
            return guesses[0], data.newcomers[0, items]
        case "predict_cf":
            index = np.arange(len(items))
            similarity = data.rounded_similarity[np.ix_(items, items)]
            untied = similarity * (
                1 - 1e-5 * np.add.outer(index, index) / np.abs(similarity).clip(1e-3)
            )
            ratings = ratings[[user, user - 1]]
            return ratings, untied.round(5), guesses, 0, int(ratings[0].argmin()), N_NEIGHBORS
        case "solve_factors":
            # A title or user that the corner leaves empty would turn this into an edge case.
            return ratings[ratings.any(axis=1)], factors, mean, REG
        case "als":
            return ratings, factors, mean, REG, 2
        case "genre_purity":
            while not clear_winners(
                noisy := (factors + rng.normal(0, 0.5, factors.shape)).round(3)
            ):
                pass
            return noisy, genres
        case "predict_newcomer":
            return ratings[user], factors, mean, REG
        case "cold_start_curve":
            predict = f"lambda history: np.array({guesses[0].tolist()}) + history.mean()"
            newcomers = data.newcomers[:5, items]
            return (
                predict,
                newcomers,
                np.array([rng.permutation(len(items)) for _ in newcomers]),
                COUNTS,
            )
        case "popularity_prior":
            return ratings, mean, 5
        case "blend":
            return guesses[0], guesses[1], 10, 3
        case "predict_new_item":
            return ratings, genres, int(genres[0]), mean
        case "fit_biases":
            return ratings, REG, 3
        case "sgd_step":
            return int(ratings.max()), mean, 0.3, -0.2, factors[0], factors[1], 0.05, 0.1
    raise KeyError(function)

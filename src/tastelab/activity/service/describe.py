"""Turns a service into what its notebook is given, and the names that a lesson may quote."""

from dataclasses import replace
from typing import Any

import numpy as np

from tastelab.activity.lab import Data, Functions, trial
from tastelab.activity.lab.data import levels
from tastelab.activity.service.draw import Service


def adjusted_cosines(ratings: np.ndarray) -> np.ndarray:
    """Return the adjusted cosine of every pair of titles at once."""
    known = (ratings > 0).astype(float)
    centred = known * (ratings - levels(ratings, axis=1)[:, None])
    squares = (centred**2).T @ known
    norms = np.sqrt(squares * squares.T)
    return np.divide(centred.T @ centred, norms, out=np.zeros_like(norms), where=norms > 0)


def describe(service: Service, rng: np.random.RandomState, reference: Functions) -> Data:
    # Rounding keeps the last digits, which vary between machines, out of the built files.
    train = service.train
    start = rng.normal(0, 0.3, (len(service.titles), max(trial.FACTOR_COUNTS))).round(2)
    n_factors = len(service.genre_names) + 1
    data = Data(
        titles=service.titles,
        train=train,
        train_mean=round(float(train.sum() / np.count_nonzero(train)), 6),
        holdout=service.holdout,
        n_factors=n_factors,
        start_factors=start,
        rounded_similarity=adjusted_cosines(train).round(9).round(3) + 0.0,
        user_levels=levels(train, axis=1).round(4),
        service=service.name,
        genre_names=service.genre_names,
        title_genres=service.genres,
        learned_factors=start[:, :n_factors],
        newcomers=service.newcomers,
        order=service.order,
        new_titles=service.new_titles,
        new_genres=service.new_genres,
        new_ratings=service.new_ratings,
    )
    if not hasattr(reference, "als"):
        return data
    return replace(data, learned_factors=trial.Trial(data, reference).model()[1].round(4))


def quotable(data: Data) -> dict[str, Any]:
    """Return what any lesson may quote, beside the results of the experiments."""
    n_users, n_titles = data.train.shape
    codes = range(len(data.genre_names))
    return {
        **{name: value for name, value in vars(trial).items() if name.isupper()},
        **vars(data),
        "n_users": n_users,
        "n_titles": n_titles,
        "n_pairs": f"{n_titles * (n_titles - 1) // 2:,}",
        "n_ratings": np.count_nonzero(data.train, axis=0),
        "t": data.titles[:4],
        "of_genre": [
            [data.titles[n] for n in np.flatnonzero(data.title_genres == c)] for c in codes
        ],
    }

"""The group's functions on real ratings, from a MovieLens folder that they have downloaded."""

from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .experiments import N_NEIGHBORS, Data, Experiments

N_TITLES, MAX_USERS, MIN_RATINGS = 50, 500, 10
MAX_ROWS = 1_000_000  # The larger MovieLens sets are read only this far.
REG = 10.0  # Real ratings are noisier than ours, and want a stronger penalty.
WHERE = (
    "Download ml-latest-small.zip from https://grouplens.org/datasets/movielens/ and unzip it.\n"
    "Then put the path of the folder that holds ratings.csv and movies.csv between the quotes."
)


def problem_with(folder: str) -> str:
    if not folder:
        return WHERE
    for name in ("ratings.csv", "movies.csv"):
        if not (Path(folder).expanduser() / name).is_file():
            return f"There is no {name} in {folder}.\n{WHERE}"
    return ""


def study(folder: str, functions: Any) -> tuple[str, dict[str, float]]:
    """A few lines about the most-rated titles, and each method's held-out error on them."""
    path = Path(folder).expanduser()
    table = pd.read_csv(path / "ratings.csv", nrows=MAX_ROWS)
    popular = table["movieId"].value_counts().index[:N_TITLES]
    wide = table[table["movieId"].isin(popular)].pivot(
        index="userId", columns="movieId", values="rating"
    )
    wide = wide.dropna(thresh=MIN_RATINGS).head(MAX_USERS)
    names = pd.read_csv(path / "movies.csv", index_col="movieId")["title"][wide.columns].tolist()

    rng, train = np.random.RandomState(0), wide.fillna(0).to_numpy(copy=True)
    known = rng.permutation(np.argwhere(train))
    users, items = known[: len(known) // 10].T
    actual = train[users, items]
    train[users, items] = 0

    rows, similarity = train.tolist(), np.eye(len(names))
    for i, j in combinations(range(len(names)), 2):
        similarity[i, j] = similarity[j, i] = functions.adjusted_cosine_similarity(rows, i, j)
    data = Data(
        titles=names,
        train=train,
        train_mean=functions.global_mean(train),
        holdout=np.column_stack([users, items, actual]),
        rounded_similarity=similarity,
        user_levels=[functions.global_mean(row[None]) for row in train],
        n_factors=5,
        start_factors=rng.normal(0, 0.3, (len(names), 5)),
    )
    trial = Experiments(data, functions, REG)
    with_biases = trial.bias_errors()
    errors = {
        "global mean": trial.mean_error(),
        "item CF": trial.cf_error(data.title_similarity, data.user_baseline, N_NEIGHBORS),
        "ALS": trial.als_error(),
    }
    pairs = sorted(combinations(range(len(names)), 2), key=lambda pair: -similarity[pair])
    lines = [
        f"{len(train)} users and the {len(names)} most-rated titles; "
        f"{functions.missing_fraction(train):.0%} of even this corner is missing. Closest pairs:",
        *(f"  {similarity[i, j]:.2f}  {names[i]}  |  {names[j]}" for i, j in pairs[:3]),
    ]
    return "\n".join(lines), errors | with_biases

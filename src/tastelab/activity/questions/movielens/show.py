"""The group's functions on real ratings, from a MovieLens folder that they have downloaded."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from tastelab.activity.lab import Functions, Lab, Picture, plots, show
from tastelab.activity.lab.data import Ratings, levels
from tastelab.activity.lab.trial import N_NEIGHBORS, Trial

N_TITLES, MAX_USERS, MIN_RATINGS = 50, 500, 10
MAX_ROWS = 1_000_000  # The larger MovieLens sets are read only this far.
REG = 10.0  # Real ratings are noisier than ours, and want a stronger penalty.
NEEDS = ("rmse", "adjusted_cosine_similarity", "predict_cf", "als")
WHERE = (
    "Download ml-latest-small.zip from https://grouplens.org/datasets/movielens/ and unzip it.\n"
    "Then put the path of the folder that holds ratings.csv and movies.csv between the quotes."
)


@show()
def try_movielens(lab: Lab, folder: str) -> Picture | None:
    path, f = Path(folder).expanduser(), lab.functions()
    absent = [name for name in ("ratings.csv", "movies.csv") if not (path / name).is_file()]
    if not folder or absent:
        print(f"There is no {absent[0]} in {folder}.\n{WHERE}" if folder else WHERE)
        return None
    if left_out := [name for name in NEEDS if not hasattr(f, name)]:
        print(f"This cell needs {left_out[0]}, which is not defined in this notebook.")
    if left_out or not lab.ready(*NEEDS):
        return None
    data = _read(path, f)
    names, similarity = data.titles, data.rounded_similarity
    print(f"{len(data.train)} users and the {len(names)} most-rated titles. Closest pairs:")
    for i, j in sorted(combinations(range(len(names)), 2), key=lambda pair: -similarity[pair])[:3]:
        print(f"  {similarity[i, j]:.2f}  {names[i]}  |  {names[j]}")
    trial = Trial(data, f, REG)
    errors = {
        "global mean": trial.error(trial.flat),
        "item CF": trial.cf_error(data.title_similarity, data.user_baseline, N_NEIGHBORS),
        "ALS": trial.als_error(),
    }
    if hasattr(f, "fit_biases") and lab.ready("fit_biases"):
        errors |= trial.bias_errors()
    return plots.bars("Held-out ratings of MovieLens", errors)


def _read(path: Path, f: Functions) -> Ratings:
    """Return the most-rated titles, with a tenth of their ratings held out."""
    table = pd.read_csv(path / "ratings.csv", nrows=MAX_ROWS)
    popular = table[table["movieId"].isin(table["movieId"].value_counts().index[:N_TITLES])]
    wide = popular.pivot(index="userId", columns="movieId", values="rating")
    wide = wide.dropna(thresh=MIN_RATINGS).head(MAX_USERS)
    names = pd.read_csv(path / "movies.csv", index_col="movieId")["title"][wide.columns].tolist()

    rng, train = np.random.RandomState(0), wide.fillna(0).to_numpy(copy=True)
    known = rng.permutation(np.argwhere(train))
    users, items = known[: len(known) // 10].T
    holdout = np.column_stack([users, items, train[users, items]])
    train[users, items] = 0

    rows, similarity = train.tolist(), np.eye(len(names))
    for i, j in combinations(range(len(names)), 2):
        similarity[i, j] = similarity[j, i] = f.adjusted_cosine_similarity(rows, i, j)
    return Ratings(
        titles=names,
        train=train,
        train_mean=float(levels(train.ravel(), axis=0)),
        holdout=holdout,
        n_factors=5,
        start_factors=rng.normal(0, 0.3, (len(names), 5)),
        rounded_similarity=similarity,
        user_levels=levels(train, axis=1),
    )

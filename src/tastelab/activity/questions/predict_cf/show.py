"""The held-out error of item CF, and a "because you liked" for one prediction."""

import numpy as np

from tastelab.activity.lab import Data, Functions, Lab, experiment, show
from tastelab.activity.lab.trial import N_NEIGHBORS, NEIGHBOR_COUNTS, Trial


@experiment("rmse", "predict_cf")
def cf_errors(data: Data, f: Functions) -> np.ndarray:
    """Return the held-out error for each of NEIGHBOR_COUNTS."""
    trial, similarity, baseline = Trial(data, f), data.title_similarity, data.user_baseline
    return np.array([trial.cf_error(similarity, baseline, n) for n in NEIGHBOR_COUNTS])


@experiment()
def clear_favourite(data: Data, f: Functions) -> list[int]:
    """Return a held-out user and title that explain well, since the nearest titles were loved."""

    def clarity(row: list[int]) -> int:
        user, item, stars = row
        rated = np.flatnonzero(data.train[user])
        nearest = rated[np.argsort(-data.rounded_similarity[item, rated], kind="stable")[:4]]
        in_genre = data.title_genres[nearest] == data.title_genres[item]
        return stars + data.train[user, nearest] @ in_genre

    return max(data.holdout.tolist(), key=clarity)[:2]


@show("predict_cf")
def explain(lab: Lab, user: int, item: int) -> None:
    """Find each neighbour's weight by adding a star to its rating and predicting again."""
    data, f = lab.data, lab.functions()
    n_users, n_titles = data.train.shape
    if user not in range(n_users) or item not in range(n_titles):
        print(f"Give a user from 0 to {n_users - 1}, and a title from 0 to {n_titles - 1}.")
        return
    row, similarity, baseline = (
        data.train[[user]],
        data.title_similarity,
        data.user_baseline[[user]],
    )

    def predict(ratings: np.ndarray) -> float:
        return f.predict_cf(ratings, similarity, baseline, 0, item, N_NEIGHBORS)

    prediction, stars = predict(row), np.eye(n_titles, dtype=int)
    weights = {j: predict(row + stars[j]) - prediction for j in np.flatnonzero(row).tolist()}
    voters = sorted((j for j in weights if weights[j] > 1e-9), key=lambda j: -weights[j])
    print(f"User {user} gives {baseline[0, item]:.1f} stars on average.")
    print(f"For {data.label(item)} we predict {prediction:.1f}" + ", because:" * bool(voters))
    for j in voters[:5]:
        print(f"  they gave {row[0, j]} to {data.label(j):<36} {weights[j]:4.0%} of the vote")
    if others := voters[5:]:
        print(f"  and {len(others)} more had the other {sum(weights[j] for j in others):.0%}")

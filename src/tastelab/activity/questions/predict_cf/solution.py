"""Item-based collaborative filtering."""

import numpy as np


def predict_cf(
    ratings: np.ndarray,
    similarity: np.ndarray,
    baseline: np.ndarray,
    user: int,
    item: int,
    n_neighbors: int,
) -> float:
    """Predict one user's rating of one title. Do not clip it to 1-5.

    ratings, baseline: (n_users, n_titles).
    similarity: (n_titles, n_titles), symmetric.
    """
    # Find the OTHER titles that this user rated and whose
    # similarity to `item` is above 0.
    # BEGIN SOLUTION
    # One True or False per title:
    usable = (ratings[user] > 0) & (similarity[item] > 0)  # FILL
    usable[item] = False
    candidates = np.flatnonzero(usable)  # Their title numbers.
    # END SOLUTION
    # If there are none, return the baseline of `item`.
    # BEGIN SOLUTION
    if len(candidates) == 0:
        return float(baseline[user, item])
    # END SOLUTION
    # Keep the n_neighbors most similar, or all if there are fewer.
    # BEGIN SOLUTION
    scores = similarity[item, candidates]
    # The positions of the largest scores:
    best = np.argsort(-scores)[:n_neighbors]  # FILL
    neighbors, weights = candidates[best], scores[best]
    # END SOLUTION
    # Add their weighted average surprise to the baseline of `item`.
    # BEGIN SOLUTION
    # One per neighbour, each from that neighbour's own baseline:
    surprises = ratings[user, neighbors] - baseline[user, neighbors]  # FILL
    return baseline[user, item] + weights @ surprises / weights.sum()  # FILL
    # END SOLUTION

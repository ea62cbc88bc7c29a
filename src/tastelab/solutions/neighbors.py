"""Item-based collaborative filtering."""

import numpy as np


def adjusted_cosine_similarity(ratings_matrix: list, item_i: int, item_j: int) -> float:
    """The adjusted cosine similarity of two titles, from -1 to 1.

    ratings_matrix: a list of lists, one per user, 0 where unrated. A user may have no ratings.
    item_i, item_j: column numbers, which may be the same.
    Returns 0.0 when the denominator is zero, as it is when nobody rated both titles.
    One call on your service's whole matrix may take 300 ms of CPU time.
    """
    # Keep the users who rated both titles.
    # BEGIN SOLUTION
    ratings = np.array(ratings_matrix, dtype=float)
    co_raters = ratings[(ratings[:, item_i] > 0) & (ratings[:, item_j] > 0)]
    # END SOLUTION
    # Find each one's mean over ALL the titles they rated.
    # BEGIN SOLUTION
    user_means = co_raters.sum(axis=1) / (co_raters > 0).sum(axis=1)
    # END SOLUTION
    # Centre their ratings of the two titles on those means.
    # BEGIN SOLUTION
    centred_i = co_raters[:, item_i] - user_means
    centred_j = co_raters[:, item_j] - user_means
    # END SOLUTION
    # Return the cosine of the two centred vectors, or 0.0 if either has no length.
    # BEGIN SOLUTION
    denominator = np.linalg.norm(centred_i) * np.linalg.norm(centred_j)
    if denominator == 0:
        return 0.0
    # Rounding can carry the ratio a hair past 1.
    return float(np.clip(centred_i @ centred_j / denominator, -1, 1))
    # END SOLUTION


def predict_cf(
    ratings: np.ndarray,
    similarity: np.ndarray,
    baseline: np.ndarray,
    user: int,
    item: int,
    n_neighbors: int,
) -> float:
    """Predict one user's rating of one title from their ratings of similar titles.

    ratings: (n_users, n_titles), 0 where unrated. The user may have rated `item` already.
    similarity: (n_titles, n_titles), symmetric.
    baseline: (n_users, n_titles), a first guess at every rating.
    n_neighbors: at least 1. If fewer titles qualify, use those that do.
    Returns baseline[user, item] if no title qualifies. Do not clip the prediction.
    """
    # Find the OTHER titles that this user rated and whose similarity to `item` is positive.
    # BEGIN SOLUTION
    # Negative weights could cancel and leave the denominator near zero.
    usable = (ratings[user] > 0) & (similarity[item] > 0)
    usable[item] = False
    candidates = np.flatnonzero(usable)
    # END SOLUTION
    # If there are none, fall back on the baseline.
    # BEGIN SOLUTION
    if len(candidates) == 0:
        return float(baseline[user, item])
    # END SOLUTION
    # Keep the n_neighbors most similar of them.
    # BEGIN SOLUTION
    ranked = candidates[np.argsort(-similarity[item, candidates])]
    neighbors = ranked[:n_neighbors]
    # END SOLUTION
    # Average their (rating - baseline), weighted by similarity, and add this title's baseline.
    # BEGIN SOLUTION
    weights = similarity[item, neighbors]
    surprises = ratings[user, neighbors] - baseline[user, neighbors]
    return float(baseline[user, item] + weights @ surprises / weights.sum())
    # END SOLUTION

"""The similarity of two titles."""

import numpy as np


def adjusted_cosine_similarity(
    ratings_matrix: list,
    item_i: int,
    item_j: int,
) -> float:
    """The adjusted cosine of two titles, from -1 to 1.

    ratings_matrix: one list per user, which may be all zeros.
    item_i, item_j: column numbers, which may be equal.
    One call on all of `train` must take under 300 ms.
    """
    # Keep the users who rated both titles.
    # BEGIN SOLUTION
    ratings = np.array(ratings_matrix, dtype=float)
    # One True or False per user:
    rated_both = (ratings[:, item_i] > 0) & (ratings[:, item_j] > 0)  # FILL
    co_raters = ratings[rated_both]
    # END SOLUTION
    # Find each one's mean over ALL the titles they rated.
    # BEGIN SOLUTION
    n_rated = (co_raters > 0).sum(axis=1, keepdims=True)
    # Shape (n_co_raters, 1), like n_rated:
    user_means = co_raters.sum(axis=1, keepdims=True) / n_rated  # FILL
    # END SOLUTION
    # Centre their ratings on those means.
    # BEGIN SOLUTION
    centred = co_raters - user_means  # FILL
    first, second = centred[:, item_i], centred[:, item_j]
    # END SOLUTION
    # Return the cosine, or 0.0 if its denominator is zero.
    # BEGIN SOLUTION
    denominator = np.linalg.norm(first) * np.linalg.norm(second)  # FILL
    if denominator == 0:
        return 0.0
    return float(np.clip(first @ second / denominator, -1, 1))  # FILL
    # END SOLUTION

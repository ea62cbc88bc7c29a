"""Generous users and good titles."""

import numpy as np


def fit_biases(
    ratings: np.ndarray,
    reg: float,
    n_iter: int,
) -> tuple[float, np.ndarray, np.ndarray]:
    """Fit rating = mean + user bias + title bias, in n_iter rounds.

    ratings: (n_users, n_titles). Rows or columns may be empty.
    Returns (mean, user_biases, item_biases): a number, then
    arrays of shapes (n_users,) and (n_titles,).
    """
    # Take the mean of the known ratings.
    # Start the title biases at zero.
    # BEGIN SOLUTION
    known = ratings > 0
    mean = float(ratings.sum() / known.sum())
    item_biases = np.zeros(ratings.shape[1])
    # END SOLUTION
    # Each round: update the user biases, then the title biases
    # using those NEW user biases.
    # BEGIN SOLUTION
    for _ in range(n_iter):
        rest = known * (ratings - mean - item_biases)
        user_biases = rest.sum(axis=1) / (known.sum(axis=1) + reg)  # FILL
        rest = known * (ratings - mean - user_biases[:, np.newaxis])  # FILL
        item_biases = rest.sum(axis=0) / (known.sum(axis=0) + reg)  # FILL
    return mean, user_biases, item_biases
    # END SOLUTION

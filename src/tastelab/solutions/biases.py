"""Going further: generous users, good titles, and learning one rating at a time."""

import numpy as np


def fit_biases(
    ratings: np.ndarray, reg: float, n_iter: int
) -> tuple[float, np.ndarray, np.ndarray]:
    """Fit rating = mean + user bias + title bias by alternating regularised least squares.

    ratings: (n_users, n_titles), 0 where unrated. A user or a title may have no ratings.
    reg: the penalty, above 0.
    n_iter: the number of rounds, at least 1.
    Returns (mean, user_biases, item_biases), of shapes (), (n_users,) and (n_titles,).
    """
    # Take the mean of the known ratings, and start the title biases at zero.
    # BEGIN SOLUTION
    known = ratings > 0
    mean = float(ratings.sum() / known.sum())
    item_biases = np.zeros(ratings.shape[1])
    # END SOLUTION
    # Each round: update the user biases, then the title biases using those new user biases.
    # BEGIN SOLUTION
    for _ in range(n_iter):
        left_for_users = known * (ratings - mean - item_biases)
        user_biases = left_for_users.sum(axis=1) / (known.sum(axis=1) + reg)
        left_for_items = known * (ratings - mean - user_biases[:, np.newaxis])
        item_biases = left_for_items.sum(axis=0) / (known.sum(axis=0) + reg)
    return mean, user_biases, item_biases
    # END SOLUTION


def sgd_step(
    rating: float,
    mean: float,
    user_bias: float,
    item_bias: float,
    user_vector: np.ndarray,
    item_vector: np.ndarray,
    learning_rate: float,
    reg: float,
) -> tuple[float, float, np.ndarray, np.ndarray]:
    """One stochastic gradient step of biased factorisation, on one known rating.

    user_vector, item_vector: (n_factors,) each.
    Returns the new (user_bias, item_bias, user_vector, item_vector).
    All four updates use the old values.
    """
    # Find the error of the current prediction.
    # BEGIN SOLUTION
    error = rating - (mean + user_bias + item_bias + user_vector @ item_vector)
    # END SOLUTION
    # Move each of the four parameters one step downhill.
    # BEGIN SOLUTION
    return (
        user_bias + learning_rate * (error - reg * user_bias),
        item_bias + learning_rate * (error - reg * item_bias),
        user_vector + learning_rate * (error * item_vector - reg * user_vector),
        item_vector + learning_rate * (error * user_vector - reg * item_vector),
    )
    # END SOLUTION

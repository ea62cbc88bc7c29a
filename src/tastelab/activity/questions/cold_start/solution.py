"""Predicting for a user who has few ratings, or none."""

from collections.abc import Callable

import numpy as np

from tastelab.solutions import rmse, solve_factors


def predict_newcomer(
    history: np.ndarray,
    item_factors: np.ndarray,
    mean: float,
    reg: float,
) -> np.ndarray:
    """Predict a newcomer's rating of every title. Do not clip.

    history: (n_titles,), their ratings. It may be all zeros.
    """
    # Fit their vector u with one half-step.
    # BEGIN SOLUTION
    one_row = history.reshape(1, -1)  # Shape (1, n_titles).
    # Call solve_factors, and take the one row of its result:
    taste = solve_factors(one_row, item_factors, mean, reg)[0]  # FILL
    # END SOLUTION
    # Return the mean plus each title's dot product with u.
    # BEGIN SOLUTION
    return mean + item_factors @ taste  # FILL
    # END SOLUTION


def cold_start_curve(
    predict: Callable,
    newcomers: np.ndarray,
    order: np.ndarray,
    counts: list[int],
) -> list[float]:
    """For each n in counts, ONE RMSE over all newcomers together.

    predict: turns one history into a prediction for every title.
    newcomers: (n_newcomers, n_titles), all their true ratings.
    order: the same shape. Each row lists one newcomer's title
    numbers, in the order in which they rate them.
    """
    # For each n and each newcomer: reveal their first n titles,
    # predict, and test on the titles after the first max(counts).
    # BEGIN SOLUTION
    curve = []
    for n in counts:
        predicted, actual = [], []
        for truth, their_order in zip(newcomers, order):
            # Two arrays of title numbers, from their_order:
            revealed = their_order[:n]  # FILL
            tested = their_order[max(counts) :]  # FILL
            history = np.zeros(len(truth))
            history[revealed] = truth[revealed]
            predicted.extend(predict(history)[tested])
            actual.extend(truth[tested])
        curve.append(rmse(np.array(predicted), np.array(actual)))
    return curve
    # END SOLUTION

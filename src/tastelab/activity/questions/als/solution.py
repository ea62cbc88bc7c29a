"""Matrix factorisation by alternating least squares."""

import numpy as np

from tastelab.solutions import solve_factors


def als(
    ratings: np.ndarray,
    item_factors: np.ndarray,
    mean: float,
    reg: float,
    n_iter: int,
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """Run n_iter rounds, starting from `item_factors`.

    ratings: (n_users, n_titles). Rows or columns may be empty.
    Returns (user_factors, item_factors, one loss per round).
    """
    # Each round: solve for the users, then for the titles using
    # those NEW users, then record the loss L.
    # BEGIN SOLUTION
    losses = []
    for _ in range(n_iter):
        user_factors = solve_factors(ratings, item_factors, mean, reg)  # FILL
        # solve_factors fits ROWS, but titles are columns:
        item_factors = solve_factors(ratings.T, user_factors, mean, reg)  # FILL
        predicted = mean + user_factors @ item_factors.T
        # The errors on the KNOWN ratings only:
        errors = (ratings - predicted)[ratings > 0]  # FILL
        size = np.sum(user_factors**2) + np.sum(item_factors**2)
        losses.append(float(np.sum(errors**2) + reg * size))
    return user_factors, item_factors, losses
    # END SOLUTION

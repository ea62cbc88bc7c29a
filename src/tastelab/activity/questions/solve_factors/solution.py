"""One half-step of alternating least squares."""

import numpy as np


def solve_factors(
    ratings: np.ndarray,
    fixed: np.ndarray,
    mean: float,
    reg: float,
) -> np.ndarray:
    """Fit one vector to each row's known ratings.

    ratings: (n_rows, n_columns). fixed: (n_columns, n_factors).
    Returns (n_rows, n_factors).
    An empty row comes out as zeros.
    """
    # Make a float array for the result.
    # BEGIN SOLUTION
    n_factors = fixed.shape[1]
    factors = np.zeros((len(ratings), n_factors))
    # END SOLUTION
    # For each row, pick out r and F, then solve for u.
    # BEGIN SOLUTION
    for index, row in enumerate(ratings):
        known = row[row > 0]  # r
        features = fixed[row > 0]  # F
        left = features.T @ features + reg * np.eye(n_factors)  # FILL
        right = features.T @ (known - mean)  # FILL
        factors[index] = np.linalg.solve(left, right)
    return factors
    # END SOLUTION

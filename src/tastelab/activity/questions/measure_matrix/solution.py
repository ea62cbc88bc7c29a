"""Measuring a ratings matrix, and a prediction."""

import numpy as np


def missing_fraction(ratings: np.ndarray) -> float:
    """The share of all entries that are unrated, from 0 to 1.

    ratings: (n_users, n_titles), 0 where unrated.
    """
    # Compare the number of zeros with the number of entries.
    # BEGIN SOLUTION
    return float(np.mean(ratings == 0))
    # END SOLUTION


def global_mean(ratings: np.ndarray) -> float:
    """The mean of all known ratings.

    ratings: (n_users, n_titles), 0 where unrated, but not all 0.
    """
    # Keep the known ratings, then average them.
    # BEGIN SOLUTION
    return float(ratings[ratings > 0].mean())
    # END SOLUTION


def rmse(predicted: np.ndarray, actual: np.ndarray) -> float:
    """The root mean squared error. Both arrays have shape (n,)."""
    # Square the errors, average them, and return the root.
    # BEGIN SOLUTION
    return float(np.sqrt(np.mean((predicted - actual) ** 2)))
    # END SOLUTION

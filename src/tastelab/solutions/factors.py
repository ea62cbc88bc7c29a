"""Matrix factorisation by alternating least squares."""

import numpy as np


def solve_factors(ratings: np.ndarray, fixed: np.ndarray, mean: float, reg: float) -> np.ndarray:
    """Fit one ridge regression per row of `ratings`, on that row's known ratings.

    ratings: (n_rows, n_columns), 0 where unrated.
    fixed: (n_columns, n_factors), one vector per column.
    mean: the level to subtract from each known rating.
    reg: the penalty, above 0.
    Returns (n_rows, n_factors). A row with no ratings gets zeros.
    """
    # Make a float array for the result.
    # BEGIN SOLUTION
    n_factors = fixed.shape[1]
    factors = np.zeros((len(ratings), n_factors))
    # END SOLUTION
    # For each row, pick out its rated columns and their rows of `fixed`,
    # then solve the ridge system for that row's vector.
    # BEGIN SOLUTION
    penalty = reg * np.eye(n_factors)
    for index, row in enumerate(ratings):
        rated = row > 0
        features = fixed[rated]
        targets = row[rated] - mean
        factors[index] = np.linalg.solve(features.T @ features + penalty, features.T @ targets)
    return factors
    # END SOLUTION


def als(
    ratings: np.ndarray, item_factors: np.ndarray, mean: float, reg: float, n_iter: int
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """Alternating least squares, starting from the given title factors.

    ratings: (n_users, n_titles), 0 where unrated. A user or a title may have no ratings.
    item_factors: (n_titles, n_factors), the start.
    n_iter: the number of rounds, at least 1.
    Returns (user_factors, item_factors, losses): the factors after the last round,
    and a list of the loss after each round.
    """
    # Start an empty list of losses.
    # BEGIN SOLUTION
    losses = []
    # END SOLUTION
    # Each round: solve for the users, then for the titles using those new users,
    # then record the loss: squared errors on the known ratings, plus the penalty.
    # BEGIN SOLUTION
    for _ in range(n_iter):
        user_factors = solve_factors(ratings, item_factors, mean, reg)
        item_factors = solve_factors(ratings.T, user_factors, mean, reg)
        errors = (ratings - mean - user_factors @ item_factors.T)[ratings > 0]
        penalty = reg * (np.sum(user_factors**2) + np.sum(item_factors**2))
        losses.append(float(np.sum(errors**2) + penalty))
    return user_factors, item_factors, losses
    # END SOLUTION


def genre_purity(item_factors: np.ndarray, genres: np.ndarray) -> float:
    """The share of titles whose nearest other title, by cosine, has the same genre.

    item_factors: (n_titles, n_factors), with at least two titles. No row is all zeros.
    genres: (n_titles,), integer codes.
    """
    # Find the cosine between every pair of titles.
    # BEGIN SOLUTION
    directions = item_factors / np.linalg.norm(item_factors, axis=1, keepdims=True)
    cosines = directions @ directions.T
    # END SOLUTION
    # Find each title's nearest OTHER title. Its cosine may be negative.
    # BEGIN SOLUTION
    np.fill_diagonal(cosines, -np.inf)
    nearest = cosines.argmax(axis=1)
    # END SOLUTION
    # Return the share of titles that match their nearest title's genre.
    # BEGIN SOLUTION
    return float(np.mean(genres[nearest] == genres))
    # END SOLUTION

"""Predicting for users and titles that have no ratings."""

import numpy as np


def popularity_prior(
    ratings: np.ndarray,
    mean: float,
    damping: float,
) -> np.ndarray:
    """Each title's mean, with `damping` extra ratings of `mean`.

    ratings: (n_users, n_titles). A title may have no ratings.
    Returns (n_titles,).
    """
    # Count each title's ratings, then apply the formula.
    # BEGIN SOLUTION
    n_ratings = (ratings > 0).sum(axis=0)
    return (ratings.sum(axis=0) + damping * mean) / (n_ratings + damping)  # FILL
    # END SOLUTION


def blend(
    personal: np.ndarray,
    prior: np.ndarray,
    n_rated: int,
    halfway: float,
) -> np.ndarray:
    """Mix two predictions, each of shape (n_titles,).

    n_rated: how many titles the user has rated, possibly 0.
    halfway: the number of ratings at which the two count equally.
    """
    # Find the weight of the personal prediction, then mix.
    # BEGIN SOLUTION
    weight = n_rated / (n_rated + halfway)  # FILL
    return weight * personal + (1 - weight) * prior  # FILL
    # END SOLUTION


def predict_new_item(
    ratings: np.ndarray,
    genres: np.ndarray,
    genre: int,
    mean: float,
) -> np.ndarray:
    """Each user's mean rating in a genre, or `mean` if they have none.

    ratings: (n_users, n_titles), 0 where unrated.
    genres: (n_titles,), the integer code of each title's genre.
    genre: the new title's code, which no other title need have.
    Returns (n_users,).
    """
    # Keep that genre's columns, and count each user's ratings there.
    # BEGIN SOLUTION
    in_genre = ratings[:, genres == genre]  # FILL
    n_ratings = (in_genre > 0).sum(axis=1)
    # END SOLUTION
    # Divide each user's total by their count, where there is one.
    # BEGIN SOLUTION
    averages = in_genre.sum(axis=1) / np.maximum(n_ratings, 1)
    return np.where(n_ratings > 0, averages, mean)  # FILL
    # END SOLUTION

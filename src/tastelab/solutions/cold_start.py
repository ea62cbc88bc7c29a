"""Predicting for users and titles that have few ratings, or none."""

from collections.abc import Callable

import numpy as np

from .basics import rmse
from .factors import solve_factors


def predict_newcomer(
    history: np.ndarray, item_factors: np.ndarray, mean: float, reg: float
) -> np.ndarray:
    """Predict a new user's rating of every title, leaving the title factors as they are.

    history: (n_titles,), their ratings so far, 0 where unrated. It may be all zeros.
    item_factors: (n_titles, n_factors).
    reg: the ridge penalty, above 0.
    Returns (n_titles,): a prediction for every title, the rated ones too. Do not clip.
    """
    # Fit the newcomer's vector: one ridge regression on the titles they rated.
    # BEGIN SOLUTION
    taste = solve_factors(history[np.newaxis], item_factors, mean, reg)[0]
    # END SOLUTION
    # Turn that vector into a rating for every title.
    # BEGIN SOLUTION
    return mean + item_factors @ taste
    # END SOLUTION


def cold_start_curve(
    predict: Callable, newcomers: np.ndarray, order: np.ndarray, counts: list[int]
) -> list[float]:
    """The error of `predict` as newcomers reveal more of their ratings.

    predict: a function from one history (n_titles,) to predictions (n_titles,).
    newcomers: (n_newcomers, n_titles), their true ratings. None is missing.
    order: (n_newcomers, n_titles). Row u lists title numbers in the order u rates them.
    counts: how many ratings to reveal, such as [0, 1, 3, 10]. Each is below n_titles.
    Returns one RMSE per count, in the order of `counts`, pooled over all newcomers.
    """
    # For each n in counts, and for each newcomer:
    #   build a history of zeros that holds only their first n ratings, and call predict on it;
    #   collect the predictions and true ratings for their titles after the first max(counts).
    # Each n gets one RMSE over all that was collected for it.
    # BEGIN SOLUTION
    curve = []
    for n in counts:
        predicted, actual = [], []
        for truth, titles in zip(newcomers, order):
            revealed, scored = titles[:n], titles[max(counts) :]
            history = np.zeros(len(truth))
            history[revealed] = truth[revealed]
            predicted.append(predict(history)[scored])
            actual.append(truth[scored])
        curve.append(rmse(np.concatenate(predicted), np.concatenate(actual)))
    return curve
    # END SOLUTION


def popularity_prior(ratings: np.ndarray, mean: float, damping: float) -> np.ndarray:
    """Each title's mean rating, pulled toward `mean` as if by `damping` extra ratings.

    ratings: (n_users, n_titles), 0 where unrated. A title may have no ratings.
    damping: above 0.
    Returns (n_titles,).
    """
    # Count each title's ratings, then apply the formula.
    # BEGIN SOLUTION
    n_ratings = (ratings > 0).sum(axis=0)
    return (ratings.sum(axis=0) + damping * mean) / (n_ratings + damping)
    # END SOLUTION


def blend(personal: np.ndarray, prior: np.ndarray, n_rated: int, halfway: float) -> np.ndarray:
    """Mix two predictions, trusting the personal one more as the user rates more.

    personal, prior: (n_titles,) each.
    n_rated: how many titles the user has rated, possibly 0.
    halfway: above 0, the number of ratings at which the two count equally.
    Returns (n_titles,).
    """
    # Find the weight of the personal prediction, then mix.
    # BEGIN SOLUTION
    weight = n_rated / (n_rated + halfway)
    return weight * personal + (1 - weight) * prior
    # END SOLUTION


def predict_new_item(
    ratings: np.ndarray, genres: np.ndarray, genre: int, mean: float
) -> np.ndarray:
    """Predict every user's rating of a title of which only the genre is known.

    ratings: (n_users, n_titles), 0 where unrated.
    genres: (n_titles,), the integer code of each existing title's genre.
    genre: the new title's code. It may be one that no existing title has.
    Returns (n_users,): each user's mean rating in that genre, or `mean` if they have none.
    """
    # Keep that genre's columns, and count each user's ratings in them.
    # BEGIN SOLUTION
    in_genre = ratings[:, genres == genre]
    n_ratings = (in_genre > 0).sum(axis=1)
    # END SOLUTION
    # Divide each user's total by their count, where there is one.
    # BEGIN SOLUTION
    return np.where(n_ratings > 0, in_genre.sum(axis=1) / np.maximum(n_ratings, 1), mean)
    # END SOLUTION

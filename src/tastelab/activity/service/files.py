"""The files of synthetic/NAME/."""

import csv
import io
from collections.abc import Iterable

import numpy as np

from .draw import Service

RATINGS = ["userId", "movieId", "rating"]
TITLES = ["movieId", "title", "genres"]


def service_files(service: Service) -> dict[str, str]:
    """CSV text by file name. Ids of newcomers and new titles follow on from those in training."""
    n_users, n_titles = service.train.shape
    genres = [service.genre_names[code] for code in (*service.genres, *service.new_genres)]
    titles = list(zip(range(len(genres)), service.titles + service.new_titles, genres))
    in_order = (
        (n_users + user, item, service.newcomers[user, item])
        for user, items in enumerate(service.order)
        for item in items
    )
    return {
        "train.csv": _csv(RATINGS, _entries(service.train)),
        "holdout.csv": _csv(RATINGS, service.holdout.tolist()),
        "titles.csv": _csv(TITLES, titles[:n_titles]),
        "newcomers.csv": _csv(RATINGS, in_order),
        "new_titles.csv": _csv(TITLES, titles[n_titles:]),
        "new_title_ratings.csv": _csv(RATINGS, _entries(service.new_ratings, n_titles)),
        "true_users.csv": _truth(["userId", "generosity"], service.user_truth, service),
        "true_titles.csv": _truth(["movieId", "quality"], service.title_truth, service),
    }


def _entries(ratings: np.ndarray, first_title: int = 0) -> list[list[int]]:
    users, items = np.nonzero(ratings)
    return np.column_stack([users, first_title + items, ratings[users, items]]).tolist()


def _truth(header: list[str], truth: np.ndarray, service: Service) -> str:
    rows = ([index, *(f"{value:.4f}" for value in row)] for index, row in enumerate(truth))
    return _csv(header + service.genre_names, rows)


def _csv(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()

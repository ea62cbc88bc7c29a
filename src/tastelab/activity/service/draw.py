"""A streaming service with planted genres."""

import hashlib
from dataclasses import dataclass

import numpy as np

from . import names
from .settings import FLOOR, Settings

LEVEL = 3.3
GENEROSITY_SD = 0.4
QUALITY_SD = 0.45
LEAN = 1.3  # Stars between a user's favourite genre and the rest, on average.
TASTE_SD = 0.22
DIRECTION_SD = 0.1


@dataclass(frozen=True)
class Service:
    name: str
    genre_names: list[str]
    titles: list[str]
    genres: np.ndarray  # (n_titles,)
    train: np.ndarray  # (n_users, n_titles)
    holdout: np.ndarray  # Rows of (user, title, rating).
    newcomers: np.ndarray  # (n_newcomers, n_titles), complete.
    order: np.ndarray  # The order in which each newcomer rates the titles.
    new_titles: list[str]
    new_genres: np.ndarray  # (n_new_titles,)
    new_ratings: np.ndarray  # (n_users, n_new_titles), complete.
    user_truth: np.ndarray  # Generosity, then taste. Newcomers come last.
    title_truth: np.ndarray  # Quality, then direction. New titles come last.


def stream(*key: object) -> np.random.RandomState:
    """Random numbers that depend on `key` alone. NumPy freezes RandomState, but not Generator."""
    digest = hashlib.sha256("/".join(map(str, key)).encode()).digest()
    return np.random.RandomState(np.frombuffer(digest, dtype="<u4"))


def draw_service(settings: Settings, seed: int, section: str, attempt: int = 0) -> Service:
    rng = stream(seed, section, "ratings", attempt)
    n_users, n_titles, n_genres = settings.n_users, settings.n_titles, settings.n_genres

    genres = np.concatenate(
        [rng.permutation(n) % n_genres for n in (n_titles, settings.n_new_titles)]
    )
    directions = np.eye(n_genres)[genres] + rng.normal(0, DIRECTION_SD, (len(genres), n_genres))
    quality = rng.normal(0, QUALITY_SD, len(genres))

    favourites = rng.permutation(n_users + settings.n_newcomers) % n_genres
    tastes = LEAN * (np.eye(n_genres)[favourites] - 1 / n_genres)
    tastes += rng.normal(0, TASTE_SD, tastes.shape)
    generosity = rng.normal(0, GENEROSITY_SD, len(tastes))

    scores = LEVEL + generosity[:, None] + quality + tastes @ directions.T
    scores += rng.normal(0, settings.noise, scores.shape)
    stars = np.clip(np.rint(scores), 1, 5).astype(np.int64)

    known, held = _draw_known(rng, settings)
    train = np.where(known, stars[:n_users, :n_titles], 0)
    users, items = np.unravel_index(held, train.shape)
    holdout = np.column_stack([users, items, train[users, items]])
    train[users, items] = 0

    # Names have their own stream, so that a changed setting does not rename the service.
    naming = stream(seed, section, "names")
    name = names.service_name(naming)
    genre_names = names.genre_names(naming, n_genres)
    titles = names.title_names(naming, [genre_names[genre] for genre in genres])
    return Service(
        name=name,
        genre_names=genre_names,
        titles=titles[:n_titles],
        genres=genres[:n_titles],
        train=train,
        holdout=holdout,
        newcomers=stars[n_users:, :n_titles],
        order=np.array([rng.permutation(n_titles) for _ in range(settings.n_newcomers)]),
        new_titles=titles[n_titles:],
        new_genres=genres[n_titles:],
        new_ratings=stars[:n_users, n_titles:],
        user_truth=np.column_stack([generosity, tastes]),
        title_truth=np.column_stack([quality, directions]),
    )


def _draw_known(rng: np.random.RandomState, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """Which entries are rated, and the flat positions of those that are held out."""
    n_users, n_titles = settings.n_users, settings.n_titles
    popularity = (rng.permutation(n_titles) / n_titles + 0.08) ** -1.25
    activity = rng.lognormal(0, 0.4, n_users)
    # An exponential race samples entries without replacement, in proportion to their weights.
    arrival = rng.standard_exponential((n_users, n_titles)) / np.outer(activity, popularity)

    users, items = rng.permutation(n_users), rng.permutation(n_titles)
    steps = np.arange(max(n_users, n_titles))
    for shift in range(FLOOR):
        user_shift, item_shift = (0, shift) if n_users >= n_titles else (shift, 0)
        arrival[users[(steps + user_shift) % n_users], items[(steps + item_shift) % n_titles]] = -1

    first = np.argsort(arrival, axis=None, kind="stable")[: settings.n_known]
    known = np.zeros(arrival.size, dtype=bool)
    known[first] = True
    spare = first[arrival.flat[first] >= 0]
    return known.reshape(arrival.shape), np.sort(rng.permutation(spare)[: settings.n_holdout])

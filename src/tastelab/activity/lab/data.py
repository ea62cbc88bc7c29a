"""What a notebook is told about its section's service."""

from dataclasses import dataclass

import numpy as np

# The notebook's variables, each with the parameters that it is usually passed as.
VARIABLES: dict[str, list[str]] = {
    "train": ["ratings", "ratings_matrix"],
    "train_mean": ["mean"],
    "holdout": [],
    "titles": [],
    "genre_names": [],
    "title_genres": ["genres"],
    "title_similarity": ["similarity"],
    "user_baseline": ["baseline"],
    "start_factors": ["item_factors"],
    "learned_factors": ["item_factors", "fixed"],
}


def untie(similarity: np.ndarray) -> np.ndarray:
    """Break ties far below any printed digit, so that every sort picks the same neighbours."""
    index = np.arange(len(similarity))
    return similarity * (1 - 1e-9 * np.add.outer(index, index))


def levels(ratings: np.ndarray, axis: int) -> np.ndarray:
    """Return each title's (axis 0) or each user's (axis 1) mean rating. None may be unrated."""
    return np.average(ratings, axis, weights=ratings.astype(bool))


@dataclass(frozen=True)
class Ratings:
    """What is needed to fit a recommender and to test it."""

    titles: list[str]
    train: np.ndarray  # (n_users, n_titles), 0 where unrated.
    train_mean: float
    holdout: np.ndarray  # Rows of (user, title, rating).
    n_factors: int
    start_factors: np.ndarray  # (n_titles, at least n_factors), random.
    rounded_similarity: np.ndarray  # (n_titles, n_titles), the adjusted cosines.
    user_levels: np.ndarray  # (n_users,), each user's mean rating.

    @property
    def title_similarity(self) -> np.ndarray:
        return untie(self.rounded_similarity)

    @property
    def user_baseline(self) -> np.ndarray:
        return np.outer(self.user_levels, np.ones(len(self.titles)))


@dataclass(frozen=True)
class Data(Ratings):
    """A section's service, with its planted genres and what is kept back for the cold start."""

    service: str
    genre_names: list[str]
    title_genres: np.ndarray  # (n_titles,), indices into genre_names.
    learned_factors: np.ndarray  # (n_titles, n_factors), from the reference ALS.
    newcomers: np.ndarray  # (n_newcomers, n_titles), with no rating missing.
    order: np.ndarray  # The order in which each newcomer rates the titles.
    new_titles: list[str]
    new_genres: np.ndarray  # (n_new_titles,)
    new_ratings: np.ndarray  # (n_users, n_new_titles), with no rating missing.

    def label(self, item: int) -> str:
        """Return a title's name, with its genre."""
        return f"{self.titles[item]} ({self.genre_names[self.title_genres[item]]})"

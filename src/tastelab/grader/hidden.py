"""The hidden cases, which carry the marks. Their inputs are drawn from the course's seed.

Every case mixes inputs with different answers, so that no constant passes one. Special rules have
cases of their own, so that a slip on an empty row costs that case and no more.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tastelab.synthetic import stream

N_EXAMPLES = 6
SHAPES = [(4, 6), (7, 5), (6, 6), (9, 4), (5, 9), (8, 7)]


class Draw:
    """The makings of example number `n` of a case. Shapes, types and parameters cycle with `n`."""

    def __init__(self, n: int, *key: object) -> None:
        self.n, self.rng = n, stream(*key, n)
        self.rows, self.columns = SHAPES[n]
        self.mean = [3, 3.4, 2.75, 4.0, 3.0, 2.2][n]  # Some ratings equal the mean.
        self.reg = [2, 0.5, 1.0, 0.05, 7.0, 3.5][n]
        self.n_factors = [2, 3, 1, 4, 2, 5][n]

    def ratings(self, density: float = 0.7, empty: bool = False) -> np.ndarray:
        """Integers or, every other time, half stars. `empty` blanks a row and a column."""
        shape = self.rows, self.columns
        stars = self.rng.randint(2, 11, shape) / 2 if self.n % 2 else self.rng.randint(1, 6, shape)
        known = self.rng.rand(*shape) < density
        steps = np.arange(max(shape))
        known[steps % self.rows, steps % self.columns] = True
        stars[0, 0] = 1
        if empty:
            known[self.end(self.rows)] = known[:, self.end(self.columns)] = False
        return stars * known if self.n % 2 else (stars * known).astype(np.int64)

    def end(self, size: int) -> int:
        """The last index, one in the middle, or the first."""
        return [size - 1, size // 2, 0][self.n % 3]

    def normal(self, *shape: int) -> np.ndarray:
        return self.rng.normal(0, 1, shape).round(3)

    def stars(self, size: int) -> np.ndarray:
        """Predictions, some of them outside 1 to 5."""
        return (3 + 2 * self.normal(size)).round(3)

    def factors(self) -> np.ndarray:
        if self.n == 4:
            return self.rng.randint(-2, 4, (self.columns, self.n_factors)).astype(np.int64)
        return self.normal(self.columns, self.n_factors)


@dataclass(frozen=True)
class Rule:
    text: str
    draw: Callable[[Draw], tuple[Any, ...]] | None = None
    only: list[int] | None = None  # The parts of the result that are compared.
    section: bool = False  # Also run on the section's own data.


def _errors(d: Draw) -> tuple[Any, ...]:
    actual = d.ratings(1)[0]
    return (actual + d.normal(d.columns) * 3.0 ** (d.n - 2)).round(3), actual


def _pair(d: Draw, density: float = 0.7, special: str = "") -> tuple[Any, ...]:
    ratings = d.ratings(density)
    i = d.end(d.columns)
    j = (i + d.rng.randint(1, d.columns)) % d.columns
    other = min({0, 1, 2} - {i, j})
    # Three co-raters who are off their means on both titles keep the cosine defined.
    for user, trio in zip(d.rng.permutation(d.rows), [(5, 1, 4), (1, 5, 2), (5, 5, 1)]):
        ratings[user, [i, j, other]] = trio
    if special == "no co-raters" and d.n < 3:
        ratings[:, other] = 2
        ratings[::2, i] = ratings[1::2, j] = 0
    if special == "no variance" and d.n < 3:
        ratings[:] = 3
        ratings[:, j], ratings[:, other] = 4 + d.n % 2, 2 - d.n % 2
        i, j = [(i, j), (j, i), (i, i)][d.n]
    if special == "no variance" and d.n == 3:  # Nearly zero is not zero.
        ratings[:] = 3
        ratings[0, other] = 3.5
    if special == "no co-raters" and d.n == 3:  # One is enough.
        ratings[1:, i] = 0
        ratings[0] = 2
        ratings[0, i] = 5
    if special == "empty user":
        ratings = np.insert(ratings, d.end(d.rows + 1), 0, axis=0)
    return ratings.tolist(), i, i if special == "empty user" and d.n == 5 else int(j)


def _neighbours(d: Draw, *features: str) -> tuple[Any, ...]:
    size = d.columns = d.columns + 3
    ratings = d.ratings(1 if "complete" in features else 0.65)
    user, item = d.end(d.rows), [0, size - 1, 2][d.n % 3]
    # Distinct magnitudes leave no ties, and the weakest are too weak for any cut-off but zero.
    weights = d.rng.permutation(np.geomspace(0.002, 0.95, size) + d.rng.rand(size) / 1000).round(5)
    others = d.rng.permutation(np.delete(np.arange(size), item))
    ratings[user, others[:4]] = [1, 5, 3, 2]
    ratings[user, item] = 4 * ("self" in features)
    if "negative" in features:
        weights[others[2::2]] *= -1
        weights[others[-1]] = 0
    if "none" in features and d.n < 4:
        weights[ratings[user] > 0] *= -(d.n % 2)
        ratings[user] *= d.n > 0
    elif "none" in features:
        weights[others[1:]] *= -1
    similarity = np.triu(d.rng.uniform(-1, 1, (size, size)).round(3), 1)
    similarity += similarity.T
    similarity[item] = similarity[:, item] = weights + 0.0
    np.fill_diagonal(similarity, 1)
    baseline = (3 + d.normal(d.rows, size)).round(3)
    if d.n < 2:  # Predictions are not clipped.
        baseline[user, item] = [5.6, 0.4][d.n]
    if "flat" in features:
        baseline = np.full(ratings.shape, d.mean)
    n_neighbors = 50 if "all" in features else [1, 2, 3, 2, 4, 3][d.n]
    return ratings, similarity, baseline, user, item, n_neighbors


def _ridge(d: Draw, density: float = 0.7, empty: bool = False) -> tuple[Any, ...]:
    return d.ratings(density, empty), d.factors(), d.mean, d.reg


def _titles(d: Draw, spread: float, n_titles: int) -> tuple[Any, ...]:
    """Vectors of very unequal length, in groups that lie `spread` apart."""
    while True:
        genres = d.rng.randint(0, 3, n_titles).astype(np.int64) * (1 + d.n % 2)
        factors = d.normal(n_titles, 2 + d.n) + spread * d.normal(5, 2 + d.n)[genres]
        factors = (factors * d.rng.lognormal(0, 1, (n_titles, 1))).round(3)
        if clear_winners(factors):
            return factors, genres


def clear_winners(factors: np.ndarray) -> bool:
    """Whether each title's nearest neighbour is clear of the next, even in float32."""
    lengths = np.sqrt((factors**2).sum(axis=1))
    ranked = np.sort(factors @ factors.T / np.outer(lengths, lengths), axis=1)
    return bool(lengths.min() > 0.01 and np.diff(ranked[:, -3:-1]).min() > 1e-5)


def _opposed(d: Draw) -> tuple[Any, ...]:
    """Three or four titles that all point away from each other."""
    n_titles = 3 + d.n % 2
    corners = np.eye(n_titles) - 1 / n_titles + d.normal(n_titles, n_titles) / 20
    genres = np.array([0, 0, d.n % 3, 1][:n_titles])
    return corners.round(4), genres


def _newcomer(d: Draw, n_rated: list[int]) -> tuple[Any, ...]:
    history = d.ratings(1)[0]
    order, factors = d.rng.permutation(d.columns), d.factors()
    history[order[n_rated[d.n] :]] = 0
    factors[order[-1]] *= 9  # Far enough out to be predicted beyond 1 to 5.
    return history, factors, d.mean, d.reg


def _curve(d: Draw, n_newcomers: int, counts: list[list[int]]) -> tuple[Any, ...]:
    d.rows, d.columns = n_newcomers, d.columns + 2
    base = (d.stars(d.columns) * (1 + d.n // 2)).round(3).tolist()
    weights = (d.normal(d.columns) / 3).round(3).tolist()
    predict = f"lambda history: np.array({base}) + np.dot({weights}, history)"
    order = np.array([d.rng.permutation(d.columns) for _ in range(d.rows)])
    return predict, d.ratings(1), order, counts[d.n % len(counts)]


def _new_title(d: Draw, gaps: bool) -> tuple[Any, ...]:
    ratings, genres = d.ratings(), d.rng.permutation(d.columns) % 2 * (1 + d.n % 2)
    genre = int(genres[d.end(d.columns)])
    if gaps:
        ratings[d.end(d.rows), genres == genre] = 0
    else:
        ratings[:, d.end(d.columns)] = d.rng.randint(1, 6, d.rows)
    return ratings, genres, 7 if gaps and d.n == 1 else genre, d.mean


def _step(d: Draw, reg: float) -> tuple[Any, ...]:
    biases, vectors = np.abs(d.normal(2)) * (-1) ** d.n, d.normal(2, d.n_factors)
    return [1, 2.5, 3, 4.5, 5, 2][d.n], d.mean, *biases.tolist(), *vectors, 0.03 * (1 + d.n), reg


SECTION = "your service's own data"
RULES = {
    "missing_fraction": [
        Rule("the share of zeros, in matrices of any shape", lambda d: (d.ratings(0.4),)),
        Rule(
            f"empty rows, complete matrices, and {SECTION}",
            lambda d: (d.ratings(1, empty=d.n > 0),),
            section=True,
        ),
    ],
    "global_mean": [
        Rule("only known ratings count, each of them once", lambda d: (d.ratings(0.5),)),
        Rule(f"empty rows, and {SECTION}", lambda d: (d.ratings(empty=True),), section=True),
    ],
    "rmse": [
        Rule(
            "the root of the mean of the squared errors",
            _errors,
        ),
        Rule(
            f"any length, whole numbers, predictions of 0, and {SECTION}",
            lambda d: (np.arange(d.n + 1) * 2, d.rng.randint(1, 6, d.n + 1).astype(np.int64)),
            section=True,
        ),
    ],
    "adjusted_cosine_similarity": [
        Rule("ratings are centred on each user's mean", lambda d: _pair(d, density=1)),
        Rule("means use all of a user's ratings, and sums use only co-raters", _pair),
        Rule("0.0 when nobody rated both titles", lambda d: _pair(d, special="no co-raters")),
        Rule("0.0 when either norm is zero", lambda d: _pair(d, special="no variance")),
        Rule("users with no ratings; a title with itself", lambda d: _pair(d, 0.6, "empty user")),
        Rule(f"{SECTION}, within 300 ms a call", section=True),
    ],
    "predict_cf": [
        Rule(
            "a weighted average of the most similar titles",
            lambda d: _neighbours(d, "complete", "flat"),
        ),
        Rule("neighbours are titles the user rated, relative to the baseline", _neighbours),
        Rule(
            "every positive similarity can count, and no other",
            lambda d: _neighbours(d, "negative", "all" if d.n % 2 else ""),
        ),
        Rule("the baseline when no title qualifies", lambda d: _neighbours(d, "none")),
        Rule(
            f"a title is not its own neighbour; {SECTION}",
            lambda d: _neighbours(d, "self"),
            section=True,
        ),
    ],
    "solve_factors": [
        Rule("the ridge solution, for any penalty and mean", lambda d: _ridge(d, density=1)),
        Rule("only known ratings are fitted, those equal to the mean included", _ridge),
        Rule("a row with no ratings gets zeros", lambda d: _ridge(d, empty=True)),
        Rule(SECTION, section=True),
    ],
    "als": [
        Rule("a round solves for users, then titles", lambda d: (*_ridge(d), 1), only=[0, 1]),
        Rule("each round starts from the last", lambda d: (*_ridge(d), 2 + d.n % 3), only=[0, 1]),
        Rule(
            "one loss per round: known errors plus the penalty",
            lambda d: (*_ridge(d), 1 + d.n % 3),
            only=[2],
        ),
        Rule(
            f"users and titles with no ratings, and {SECTION}",
            lambda d: (*_ridge(d, empty=True), 2),
            section=True,
        ),
    ],
    "genre_purity": [
        Rule("nearest means by cosine, whatever the lengths", lambda d: _titles(d, 1, 15 + d.n)),
        Rule("the nearest other title may have a negative cosine", _opposed),
        Rule(f"scattered genres, and {SECTION}", lambda d: _titles(d, 0, 9 + d.n), section=True),
    ],
    "predict_newcomer": [
        Rule("one ridge fit to the known ratings", lambda d: _newcomer(d, [3, 4, 5, 4, 7, 2])),
        Rule("histories of one rating, or none", lambda d: _newcomer(d, [0, 1, 1, 0, 1, 1])),
        Rule(SECTION, section=True),
    ],
    "cold_start_curve": [
        Rule(
            "n ratings are revealed, and the same later titles are scored for every n",
            lambda d: _curve(d, 1, [[0, 1, 3], [0, 2], [1, 4]]),
        ),
        Rule(
            "errors are pooled over newcomers, each in their own order",
            lambda d: _curve(d, 3, [[0, 1, 3], [2]]),
        ),
        Rule(
            f"counts in any order, and {SECTION}",
            lambda d: _curve(d, 2, [[3, 0, 1], [0], [1, 5, 2]]),
            section=True,
        ),
    ],
    "popularity_prior": [
        Rule("known ratings, damped toward the mean", lambda d: (d.ratings(), d.mean, d.reg)),
        Rule(
            f"titles with no ratings, and {SECTION}",
            lambda d: (d.ratings(empty=True), d.mean, d.reg),
            section=True,
        ),
    ],
    "blend": [
        Rule(
            "the personal weight grows with the number of ratings",
            lambda d: (d.stars(d.columns), d.stars(d.columns), 1 + 2 * d.n, d.reg),
        ),
        Rule(
            f"no ratings, whole-number predictions, and {SECTION}",
            lambda d: (*d.ratings(1)[:2], d.n // 2 * 3, d.reg),
            section=True,
        ),
    ],
    "predict_new_item": [
        Rule(
            "each user's mean over the titles they rated in the genre",
            lambda d: _new_title(d, False),
        ),
        Rule(
            f"`mean` for a user with none in the genre; {SECTION}",
            lambda d: _new_title(d, True),
            section=True,
        ),
    ],
    "fit_biases": [
        Rule("users, then titles, for n_iter rounds", lambda d: (d.ratings(), d.reg, 1 + d.n % 3)),
        Rule(
            f"users and titles with no ratings, and {SECTION}",
            lambda d: (d.ratings(empty=True), d.reg, 2),
            section=True,
        ),
    ],
    "sgd_step": [
        Rule("all four updates use the old values", lambda d: _step(d, 0)),
        Rule(
            f"the penalty shrinks each parameter; {SECTION}",
            lambda d: _step(d, d.reg),
            section=True,
        ),
    ],
}

"""What a question's cases.py is written with.

It gives each answer a `Cases` or a `Figures` under the answer's own name, in the notebook's order.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tastelab.activity.lab.data import Data
from tastelab.activity.service import stream

Inputs = tuple[Any, ...]
N_DRAWS = 6
SHAPES = [(4, 6), (7, 5), (6, 6), (9, 4), (5, 9), (8, 7)]
MAX_USERS, MAX_TITLES = 40, 30  # A corner of a section's matrix keeps a check quick.


class Edge(tuple[Any, ...]):
    """The arguments of a public example that tests a special rule, such as an empty row."""


def edge(*args: Any) -> Edge:
    return Edge(args)


class Draw:
    """Makes the random arguments of example number `n` of a rule, for `n` from 0 to 5.

    Nothing awkward is in every rule, so one weakness cannot cost a whole question. Ratings are
    integers in one rule and half stars in the next. Only a rule marked `awkward` gets a single
    factor, or a mean that some ratings equal.
    """

    def __init__(self, n: int, rule_number: int, awkward: bool, *key: object) -> None:
        self.n, self.awkward, self.rng = n, awkward, stream(*key, rule_number, n)
        self.half_stars = rule_number % 2 == 1
        self.rows, self.columns = SHAPES[n]
        self.mean = ([3.0, 3.4, 2.75, 4.0, 3.0, 2.0] if awkward else [3.1, 3.4, 2.75, 3.9] * 2)[n]
        self.reg = [2.0, 0.5, 1.5, 0.05, 7.0, 3.5][n]
        self.n_factors = [2, 3, 1 if awkward else 3, 4, 2, 5][n]

    def ratings(self, density: float = 0.7, empty: bool = False) -> np.ndarray:
        """Return a matrix with no empty row or column or, if `empty`, with one of each."""
        shape = self.rows, self.columns
        stars = self.rng.randint(2, 11, shape) / 2
        stars = stars if self.half_stars else stars.astype(np.int64)
        known = self.rng.rand(*shape) < density
        steps = np.arange(max(shape))
        known[steps % self.rows, steps % self.columns] = True
        stars[0, 0] = 1
        if empty:
            known[self.index(self.rows)] = known[:, self.index(self.columns)] = False
        return stars * known

    def index(self, size: int) -> int:
        """Return the last index, one in the middle or the first, by turns."""
        return [size - 1, size // 2, 0][self.n % 3]

    def normal(self, *shape: int) -> np.ndarray:
        return self.rng.normal(0, 1, shape).round(3)

    def predictions(self, size: int) -> np.ndarray:
        """Return predicted stars. If the rule is awkward, some lie outside 1 to 5."""
        stars = self.rng.uniform(1, 5, size)
        if self.awkward:
            stars[self.rng.permutation(size)[:2]] += -6, 5
        return stars.round(3)

    def factors(self) -> np.ndarray:
        """Return one vector for each column of the ratings."""
        return self.normal(self.columns, self.n_factors)


class Sample:
    """A shuffled corner of a section's data, so that no table in the notebook holds the answer."""

    def __init__(self, data: Data, rng: np.random.RandomState) -> None:
        self.data, self.rng, self.mean = data, rng, data.train_mean
        self.users = rng.permutation(len(data.train))
        self.items = items = rng.permutation(len(data.titles))[:MAX_TITLES]
        self.ratings = data.train[np.ix_(self.users[:MAX_USERS], items)]
        self.genres = data.title_genres[items]
        self.factors = (data.learned_factors[items] + rng.normal(0, 0.2, (len(items), 1))).round(3)
        self.busiest = int(np.count_nonzero(self.ratings, axis=1).argmax())  # A row's number.
        self.guesses = (self.mean + rng.normal(0, 0.7, (2, len(items)))).round(2)


@dataclass(frozen=True)
class Rule:
    """One hidden case. A student who fails it is told its `text`, and none of its inputs."""

    text: str
    # A list of inputs, or a function that makes one from a Draw. The function also makes public
    # examples from other random numbers, so the notebook tries every kind of input that is graded.
    inputs: Sequence[Inputs] | Callable[[Draw], Inputs] = ()
    only: list[int] | None = None  # The parts of the result that are compared.
    section: bool = False  # Whether the case also runs on the section's own data.
    awkward: bool = False


@dataclass(frozen=True)
class Cases:
    """The inputs on which a function is checked. The reference gives the expected results."""

    public: Sequence[Inputs]  # Small enough to work by hand. A failed check shows the first.
    hidden: Sequence[Rule]  # These share the points equally.
    section: Callable[[Sample], Inputs] | None = None
    cpu: float = 0  # A limit in seconds on one call on the section's data.
    parts: Sequence[str] = ()  # The names of the results, if the function returns several.
    helpers: Sequence[str] = ()  # Earlier answers that a student may call, beyond the reference's.


@dataclass(frozen=True)
class Figures:
    """An answer that is a dict of figures, which the group reads off its own section's results."""

    labels: dict[str, str]  # What each key's figure is.
    # For each key, an experiment's name, followed by any indices into its result.
    paths: dict[str, list[Any]] = field(default_factory=dict)

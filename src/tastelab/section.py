"""A section: a service on which every lesson holds, with the reference answers' results."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from tastelab import solutions
from tastelab.errors import UserError
from tastelab.lessons import LESSONS, Lesson
from tastelab.student import experiments
from tastelab.student.experiments import Data
from tastelab.synthetic import Service, Settings, draw_service, stream

MAX_DRAWS = 200
HOPELESS = 20  # A lesson that fails this many draws, and passes none, is given up.


class Results(dict[str, Any]):
    """Each experiment's result, worked out when first asked for: most bad draws fail early."""

    def __init__(self, data: Data) -> None:
        self.experiments = experiments.Experiments(data, solutions)

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, getattr(self.experiments, name)())


@dataclass(frozen=True)
class Section:
    name: str
    service: Service
    data: Data
    results: dict[str, Any]

    @property
    def edition(self) -> str:
        """Tells this draw from any other of the same name."""
        figures = [f"{figure:.3f}" for figure in experiments.findings(self.results).values()]
        drawn = self.data.train.tolist(), self.data.holdout.tolist(), figures
        return hashlib.sha256(repr(drawn).encode()).hexdigest()[:8]


def adjusted_cosines(ratings: np.ndarray) -> np.ndarray:
    """The answer to q2 for every pair of titles at once."""
    known = (ratings > 0).astype(float)
    centred = known * (ratings - (ratings.sum(axis=1) / known.sum(axis=1))[:, None])
    squares = (centred**2).T @ known
    norms = np.sqrt(squares * squares.T)
    return np.divide(centred.T @ centred, norms, out=np.zeros_like(norms), where=norms > 0)


def draw_section(name: str, settings: Settings, seed: int) -> Section:
    """The first draw that shows every lesson."""
    failed: Counter[Lesson] = Counter()
    passed = set()
    for attempt in range(MAX_DRAWS):
        service = draw_service(settings, seed, name, attempt)
        data = _describe(service, stream(seed, name, "start", attempt))
        results = Results(data)
        data.learned_factors = results["model"][1].round(4)
        for lesson in LESSONS:
            if not lesson.holds(data, results):
                failed[lesson] += 1
                break
            passed.add(lesson)
        else:
            return Section(name, service, data, {key: results[key] for key in experiments.NEEDS})
        if failed[lesson] >= HOPELESS and lesson not in passed:
            break
    else:
        [(lesson, _)] = failed.most_common(1)
    raise UserError(
        f"section {name}: lesson {lesson.number} ({lesson.claim}) failed on {failed[lesson]} "
        f"draws; {_advice(settings) or lesson.advice}"
    )


def _advice(settings: Settings) -> str:
    """The settings that were moved in the direction that hides the lessons."""
    usual, mends = Settings(), []
    for key in ("noise", "missing_fraction", "n_genres"):
        if getattr(settings, key) > getattr(usual, key):
            mends.append(f"lower {key} toward {getattr(usual, key)}")
    for key in ("n_users", "n_titles", "n_holdout", "n_newcomers"):
        if getattr(settings, key) < getattr(usual, key):
            mends.append(f"raise {key} toward {getattr(usual, key)}")
    return " or ".join(mends)


def _describe(service: Service, rng: np.random.RandomState) -> Data:
    # Rounding keeps the last digits, which vary between machines, out of the built files.
    similarity = adjusted_cosines(service.train).round(9).round(3) + 0.0
    return Data(
        service=service.name,
        titles=service.titles,
        genre_names=service.genre_names,
        title_genres=service.genres,
        train=service.train,
        train_mean=round(solutions.global_mean(service.train), 6),
        holdout=service.holdout,
        newcomers=service.newcomers,
        order=service.order,
        new_titles=service.new_titles,
        new_genres=service.new_genres,
        new_ratings=service.new_ratings,
        n_factors=len(service.genre_names) + 1,
        start_factors=rng.normal(0, 0.3, (len(similarity), max(experiments.FACTOR_COUNTS))).round(
            2
        ),
        rounded_similarity=similarity,
        user_levels=np.round([solutions.global_mean(row) for row in service.train], 4),
    )

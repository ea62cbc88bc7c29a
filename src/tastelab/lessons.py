"""What every released section must show, each by a margin that is plain in the printed figures."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tastelab.solutions import genre_purity
from tastelab.student.experiments import Data, findings

MARGIN = 0.03  # In stars of RMSE.


@dataclass(frozen=True)
class Lesson:
    number: int
    claim: str
    holds: Callable[[Data, dict[str, Any]], bool]
    advice: str


def _falling(*errors: float) -> bool:
    return bool(np.all(np.diff(errors) <= -MARGIN))


def _ranking(data: Data, results: dict[str, Any]) -> bool:
    return _falling(*findings(results).values()) and _falling(
        results["cf_errors"][0], results["cf_errors"].min()
    )


def _descent(data: Data, results: dict[str, Any]) -> bool:
    return bool(np.all(np.diff(results["model"][2]) <= 0))


def _purity(data: Data, results: dict[str, Any]) -> bool:
    return genre_purity(data.learned_factors, data.title_genres) >= 0.9


def _overfitting(data: Data, results: dict[str, Any]) -> bool:
    training, held_out = results["overfitting"]
    best = held_out.argmin()
    return _falling(training[best], training[-1]) and _falling(held_out[-1], held_out[best])


def _cold_start(data: Data, results: dict[str, Any]) -> bool:
    cf, als = results["cf_curve"], results["als_curve"]
    same_start = bool(np.isclose(cf[0], als[0]))
    return same_start and _falling(cf[1], cf[0], cf[-1]) and _falling(als[0], als[-1])


def _priors(data: Data, results: dict[str, Any]) -> bool:
    return _falling(results["als_curve"][0], results["blend_curve"][0]) and _falling(
        *results["new_title_errors"].values()
    )


def _further(data: Data, results: dict[str, Any]) -> bool:
    corrected = results["bias_errors"]["item CF with biases"]
    far_worse = results["svd_error"] > 1.5 * results["als_error"]
    return far_worse and _falling(findings(results)["cf"], corrected)


# Cheapest first, since a draw is dropped at its first miss.
LESSONS = [
    Lesson(2, "the ALS objective never rises", _descent, "raise noise"),
    Lesson(3, "the factors recover the genres", _purity, "raise n_users or lower n_genres"),
    Lesson(
        1,
        "ALS beats item CF, which beats the mean",
        _ranking,
        "move missing_fraction toward 0.7 or n_genres toward 4",
    ),
    Lesson(
        7,
        "biases improve CF, and a zero-filled SVD is far worse than ALS",
        _further,
        "move missing_fraction toward 0.7",
    ),
    Lesson(6, "popularity and genre beat the global mean", _priors, "raise n_new_titles"),
    Lesson(5, "one rating misleads CF, and ten help both", _cold_start, "raise n_newcomers"),
    Lesson(4, "many factors overfit", _overfitting, "raise missing_fraction or noise"),
]

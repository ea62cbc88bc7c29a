"""What every released section must show, each by a margin that is plain in the printed figures.

A requirement about experiments that no question defines is passed over.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tastelab.activity.lab.trial import N_NEIGHBORS, NEIGHBOR_COUNTS
from tastelab.activity.service.settings import Settings

MARGIN = 0.03  # In stars of RMSE.
CHOSEN = NEIGHBOR_COUNTS.index(N_NEIGHBORS)


@dataclass(frozen=True)
class Requirement:
    number: int
    text: str
    holds: Callable[..., Any]  # Its parameters name the experiments whose results it takes.
    advice: str

    @property
    def experiments(self) -> list[str]:
        return list(inspect.signature(self.holds).parameters)


def _falling(*errors: float) -> bool:
    return bool(np.all(np.diff(errors) <= -MARGIN))


def _ranking(mean_error: float, cf_errors: np.ndarray, als_error: float) -> bool:
    return _falling(mean_error, cf_errors[CHOSEN], als_error) and _falling(
        cf_errors[0], cf_errors.min()
    )


def _overfitting(overfitting: np.ndarray) -> bool:
    training, held_out = overfitting
    best = held_out.argmin()
    return _falling(training[best], training[-1]) and _falling(held_out[-1], held_out[best])


def _cold_start(cf_curve: np.ndarray, als_curve: np.ndarray) -> bool:
    cf, als = cf_curve, als_curve
    return (
        np.isclose(cf[0], als[0]) and _falling(cf[1], cf[0], cf[-1]) and _falling(als[0], als[-1])
    )


def _priors(als_curve: np.ndarray, blend_curve: np.ndarray, new_title_errors: dict) -> bool:
    return _falling(als_curve[0], blend_curve[0]) and _falling(*new_title_errors.values())


def _biases(cf_errors: np.ndarray, bias_errors: dict) -> bool:
    return _falling(cf_errors[CHOSEN], bias_errors["item CF with biases"])


_SPARSITY = "move missing_fraction toward 0.7"
# The cheapest come first, since a draw is dropped at its first miss.
REQUIREMENTS = [
    Requirement(
        3,
        "the factors recover the genres",
        lambda purity: purity >= 0.9,
        "raise n_users or lower n_genres",
    ),
    Requirement(
        2, "the ALS loss never rises", lambda losses: max(np.diff(losses)) <= 0, "raise noise"
    ),
    Requirement(
        1, "ALS beats item CF, which beats the mean", _ranking, f"{_SPARSITY} or n_genres toward 4"
    ),
    Requirement(
        7,
        "a zero-filled SVD is far worse than ALS",
        lambda svd_error, als_error: svd_error > 1.5 * als_error,
        _SPARSITY,
    ),
    Requirement(7, "biases improve CF", _biases, _SPARSITY),
    Requirement(6, "popularity and genre beat the global mean", _priors, "raise n_new_titles"),
    Requirement(5, "one rating misleads CF, and ten help both", _cold_start, "raise n_newcomers"),
    Requirement(4, "many factors overfit", _overfitting, "raise missing_fraction or noise"),
]


def advice(requirement: Requirement, settings: Settings) -> str:
    """Name the settings that were moved the way that hides the lessons, if any were."""
    usual, fixes = Settings(), []
    for key in ("noise", "missing_fraction", "n_genres"):
        if getattr(settings, key) > getattr(usual, key):
            fixes.append(f"lower {key} toward {getattr(usual, key)}")
    for key in ("n_users", "n_titles", "n_holdout", "n_newcomers"):
        if getattr(settings, key) < getattr(usual, key):
            fixes.append(f"raise {key} toward {getattr(usual, key)}")
    return " or ".join(fixes) or requirement.advice

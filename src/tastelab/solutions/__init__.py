"""The reference answers. Rows are users, columns are titles, and 0 means unrated.

Each function's text is also the solution cell and, with its marked lines blanked, the stub.
"""

from .basics import global_mean, missing_fraction, rmse
from .biases import fit_biases, sgd_step
from .cold_start import (
    blend,
    cold_start_curve,
    popularity_prior,
    predict_new_item,
    predict_newcomer,
)
from .factors import als, genre_purity, solve_factors
from .neighbors import adjusted_cosine_similarity, predict_cf

__all__ = [
    "adjusted_cosine_similarity",
    "als",
    "blend",
    "cold_start_curve",
    "fit_biases",
    "genre_purity",
    "global_mean",
    "missing_fraction",
    "popularity_prior",
    "predict_cf",
    "predict_new_item",
    "predict_newcomer",
    "rmse",
    "sgd_step",
    "solve_factors",
]

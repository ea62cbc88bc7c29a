"""The three figures that a group reads off its own section's comparison."""

from tastelab.activity.cases import Figures
from tastelab.activity.lab.trial import N_NEIGHBORS, NEIGHBOR_COUNTS

findings = Figures(
    labels={
        "mean": "the RMSE of the global mean",
        "cf": "the RMSE of item CF",
        "als": "the RMSE of ALS",
    },
    paths={
        "mean": ["mean_error"],
        "cf": ["cf_errors", NEIGHBOR_COUNTS.index(N_NEIGHBORS)],
        "als": ["als_error"],
    },
)

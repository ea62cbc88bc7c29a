"""The error of item CF against its number of neighbours."""

from tastelab.activity.lab import Lab, Picture, plots, show
from tastelab.activity.lab.trial import NEIGHBOR_COUNTS


@show("predict_cf")
def show_neighbors(lab: Lab) -> Picture:
    errors, mean_error = lab.results("cf_errors", "mean_error")
    labels = "How many neighbours?", "number of neighbours", "held-out RMSE (stars)"
    return plots.lines(*labels, NEIGHBOR_COUNTS, {"item CF": errors}, mean_error)

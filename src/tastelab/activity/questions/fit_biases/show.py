"""Every method's held-out error, with and without biases."""

from tastelab.activity.lab import Data, Functions, Lab, Picture, experiment, plots, show
from tastelab.activity.lab.trial import Trial, comparison


@experiment("rmse", "predict_cf", "als", "fit_biases")
def bias_errors(data: Data, f: Functions) -> dict[str, float]:
    return Trial(data, f).bias_errors()


@show("fit_biases")
def show_biases(lab: Lab) -> Picture:
    *plain, with_biases = lab.results("mean_error", "cf_errors", "als_error", "bias_errors")
    return plots.bars("Held-out ratings, with biases", comparison(*plain) | with_biases)

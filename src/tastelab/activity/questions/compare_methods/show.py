"""The three methods' held-out errors."""

from tastelab.activity.lab import Lab, Picture, plots, show
from tastelab.activity.lab.trial import comparison


@show()
def show_comparison(lab: Lab) -> Picture:
    errors = comparison(*lab.results("mean_error", "cf_errors", "als_error"))
    print("Held-out RMSE:  " + "   ".join(f"{name} {e:.3f}" for name, e in errors.items()))
    return plots.bars(f"Held-out ratings of {lab.data.service}", errors)

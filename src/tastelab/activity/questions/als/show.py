"""The falling loss, and the held-out error of ALS."""

from collections.abc import Sequence

import numpy as np

from tastelab.activity.lab import Data, Functions, Lab, Picture, experiment, plots, show
from tastelab.activity.lab.trial import Trial


@experiment("als")
def losses(data: Data, f: Functions) -> np.ndarray:
    return Trial(data, f).model()[2]


@experiment("rmse", "als")
def als_error(data: Data, f: Functions) -> float:
    return Trial(data, f).als_error()


@show("als")
def show_losses(lab: Lab, values: Sequence[float] | None = None) -> Picture:
    """Draw these losses, or those of ALS on the training ratings."""
    drawn = lab.results("losses")[0] if values is None else values
    return plots.descent("The ALS loss", "round", "loss", drawn)

"""How the penalty shrinks the vectors of a busy user and of a quiet one."""

import numpy as np

from tastelab.activity.lab import Data, Functions, Lab, Picture, experiment, plots, show

PENALTIES = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0]


@experiment("solve_factors")
def shrinkage(data: Data, f: Functions) -> np.ndarray:
    """Return the two users' norms at each penalty, as shares of their first."""
    counts = np.count_nonzero(data.train, axis=1)
    rows = data.train[[counts.argmax(), counts.argmin()]]
    vectors = [f.solve_factors(rows, data.learned_factors, data.train_mean, r) for r in PENALTIES]
    norms = np.linalg.norm(np.array(vectors), axis=2).T
    return norms / norms[:, :1]


@show("solve_factors")
def show_shrinkage(lab: Lab) -> Picture:
    [norms] = lab.results("shrinkage")
    counts = np.count_nonzero(lab.data.train, axis=1)
    users = [f"a user with {n} ratings" for n in (counts.max(), counts.min())]
    labels = "The penalty shrinks a user's vector", "reg", "norm, as a share of the largest"
    picture = plots.lines(*labels, PENALTIES, dict(zip(users, norms)))
    [axes] = picture.figure.axes
    axes.set_xscale("log")
    axes.set_xticks(PENALTIES, [f"{penalty:g}" for penalty in PENALTIES])
    axes.minorticks_off()
    return picture

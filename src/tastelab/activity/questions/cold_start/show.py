"""The cold-start curves of CF and ALS, and a top five for the group itself."""

import difflib

import numpy as np

from tastelab.activity.lab import Data, Functions, Lab, Picture, experiment, plots, show
from tastelab.activity.lab.data import levels
from tastelab.activity.lab.trial import N_NEIGHBORS, curve, fold_in


@experiment("cold_start_curve", "predict_cf")
def cf_curve(data: Data, f: Functions) -> np.ndarray:
    similarity = data.title_similarity

    def predict(history: np.ndarray) -> np.ndarray:
        row = np.array([history])
        baseline = np.full(row.shape, levels(row, axis=1)[0] if row.any() else data.train_mean)
        items = range(len(similarity))
        return np.array([f.predict_cf(row, similarity, baseline, 0, i, N_NEIGHBORS) for i in items])

    return curve(data, f, predict)


@experiment("cold_start_curve", "predict_newcomer")
def als_curve(data: Data, f: Functions) -> np.ndarray:
    return curve(data, f, lambda history: fold_in(data, f, history))


@show("cold_start_curve")
def show_cold_start(lab: Lab) -> Picture:
    cf, als = lab.results("cf_curve", "als_curve")
    return plots.cold_start({"item CF": cf, "ALS fold-in": als}, als[0])


@show("predict_newcomer")
def recommend(lab: Lab, my_ratings: dict[str, float]) -> None:
    data, history = lab.data, np.zeros(len(lab.data.titles))
    known = {title.casefold(): item for item, title in enumerate(data.titles)}
    for title, stars in my_ratings.items():
        key = str(title).strip().casefold()
        if key not in known:
            [close] = difflib.get_close_matches(key, known, n=1, cutoff=0)
            print(f"There is no {title!r}. Did you mean {data.titles[known[close]]!r}?")
            return
        if stars not in np.arange(1, 5.5, 0.5):
            print(f"Give {title} from 1 to 5 stars, not {stars!r}.")
            return
        history[known[key]] = stars
    scores = fold_in(data, lab.functions(), history)
    print(f"Your top five on {data.service}:")
    for item in [item for item in np.argsort(-scores).tolist() if not history[item]][:5]:
        print(f"  {scores[item]:.1f} stars  {data.label(item)}")

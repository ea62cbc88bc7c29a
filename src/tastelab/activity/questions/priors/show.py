"""What popularity does for a new user, and genre for a new title."""

import numpy as np

from tastelab.activity.lab import Data, Functions, Lab, Picture, experiment, plots, show
from tastelab.activity.lab.trial import curve, fold_in

DAMPING, HALFWAY = 5.0, 3.0


@experiment("cold_start_curve", "predict_newcomer", "popularity_prior", "blend")
def blend_curve(data: Data, f: Functions) -> np.ndarray:
    prior = np.asarray(f.popularity_prior(data.train, data.train_mean, DAMPING))

    def predict(history: np.ndarray) -> np.ndarray:
        n_rated = int(np.count_nonzero(history))
        return np.asarray(f.blend(fold_in(data, f, history), prior, n_rated, HALFWAY))

    return curve(data, f, predict)


@experiment("rmse", "predict_new_item")
def new_title_errors(data: Data, f: Functions) -> dict[str, float]:
    actual = data.new_ratings.T.ravel()
    by_genre = [
        f.predict_new_item(data.train, data.title_genres, genre, data.train_mean)
        for genre in data.new_genres.tolist()
    ]
    return {
        "global mean": float(f.rmse(np.full(len(actual), data.train_mean), actual)),
        "mean in the genre": float(f.rmse(np.concatenate(by_genre), actual)),
    }


@show("popularity_prior", "blend")
def show_blend(lab: Lab) -> Picture:
    cf, als, blended = lab.results("cf_curve", "als_curve", "blend_curve")
    return plots.cold_start(
        {"item CF": cf, "ALS fold-in": als, "ALS + popularity": blended}, als[0]
    )


@show("predict_new_item")
def show_new_titles(lab: Lab) -> Picture:
    return plots.bars("Titles that nobody has rated", *lab.results("new_title_errors"))

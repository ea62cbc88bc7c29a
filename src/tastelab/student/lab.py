"""The notebook's `lab`: the service's data, and the pictures drawn with the group's functions."""

import base64
import copy
import difflib
import functools
import json
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from ..checks.calls import Outcome, Sink, student_frames
from ..checks.feedback import crash
from ..checks.values import decode
from . import movielens, plots
from .experiments import N_NEIGHBORS, NEEDS, VARIABLES, Data, Experiments, findings
from .grader import Grader


def needs(*answers: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Wait for these questions or functions, and show a crash without our own frames."""

    def decorate(method: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(method)
        def guarded(lab: "Lab", *args: Any, **kwargs: Any) -> None:
            if not lab.ready(*answers):
                return
            try:
                with np.errstate(all="ignore"):
                    method(lab, *args, **kwargs)
            except Exception as error:
                frames = student_frames(error, lab.env)
                outcome = Outcome(error=type(error).__name__, message=str(error), frames=frames)
                print(frames[0].function if frames else "This cell", crash(outcome))

        return guarded

    return decorate


def _hushed(function: Any) -> Callable:
    """An experiment makes thousands of calls, so a leftover print would bury its picture."""

    def hushed(*args: Any) -> Any:
        with redirect_stdout(Sink()):
            return function(*args)

    return hushed


class Lab:
    def __init__(self, folder: Path, env: dict[str, Any]) -> None:
        shipped = decode(json.loads((folder / "section.json").read_text(encoding="ascii")))
        self.env, self.data, self.stored = env, Data(**shipped["data"]), shipped["results"]
        self.grader = Grader(folder / "cases", env, shipped["outline"])

    def variables(self) -> list[Any]:
        """Copies, so that nothing done in the notebook can spoil the pictures."""
        return [copy.deepcopy(getattr(self.data, name)) for name in VARIABLES]

    def ready(self, *answers: str) -> bool:
        """Whether these questions or functions pass their checks. If not, says which do not."""
        waiting = self._unfinished(answers)
        if waiting:
            print(f"Waiting for {waiting}. Run this cell again once its check has no complaint.")
        return not waiting

    def _unfinished(self, answers: Any) -> str:
        missing: dict[str, list[str]] = {}
        for answer in answers:
            question = self.grader.questions.get(answer)
            for function in question["answers"] if question else [answer]:
                if not self.grader.works(function):
                    missing.setdefault(self.grader.owner[function], []).append(function)
        return " and ".join(f"{name} ({', '.join(own)})" for name, own in missing.items())

    @property
    def _experiments(self) -> Experiments:
        functions = {name: _hushed(self.env.get(name)) for name in self.grader.owner}
        return Experiments(self.data, SimpleNamespace(**functions))

    def _results(self, *names: str) -> dict[str, Any]:
        """From the group's functions where they work, and otherwise as worked out beforehand."""
        if waiting := self._unfinished(dict.fromkeys(f for name in names for f in NEEDS[name])):
            print(f"Waiting for {waiting}. Meanwhile, stored figures let you go on.")
        return {
            name: self.stored[name]
            if self._unfinished(NEEDS[name])
            else getattr(self._experiments, name)()
            for name in names
        }

    def _show(self, figure: Figure) -> None:
        image = base64.b64encode(plots.png(figure)).decode()
        display({"image/png": image, "text/plain": figure.axes[0].get_title()}, raw=True)

    def show_matrix(self) -> None:
        self._show(plots.matrix(self.data))

    @needs("q2")
    def show_similarities(self) -> None:
        train = self.data.train.astype(float)
        squares = (train**2).T @ train.astype(bool)
        plain = train.T @ train / np.sqrt(squares * squares.T).clip(1)
        tables = {"Plain cosine": plain, "Adjusted cosine": self.data.title_similarity}
        self._show(plots.similarities(self.data, tables))

    @needs("q3")
    def explain(self, user: int, item: int) -> None:
        """Find each neighbour's weight by adding a star to its rating and predicting again."""
        n_users, n_titles = self.data.train.shape
        if user not in range(n_users) or item not in range(n_titles):
            print(f"Give a user from 0 to {n_users - 1}, and a title from 0 to {n_titles - 1}.")
            return
        data, row = self.data, self.data.train[[user]]
        similarity, baseline = data.title_similarity, data.user_baseline[[user]]

        def predict(ratings: np.ndarray) -> float:
            return self._experiments.f.predict_cf(
                ratings, similarity, baseline, 0, item, N_NEIGHBORS
            )

        prediction, stars = predict(row), np.eye(len(data.titles), dtype=int)
        weights = {j: predict(row + stars[j]) - prediction for j in np.flatnonzero(row)}
        voters = sorted((j for j in weights if weights[j] > 1e-9), key=lambda j: -weights[j])
        print(f"User {user} gives {baseline[0, item]:.1f} stars on average.")
        print(f"For {self._name(item)} we predict {prediction:.1f}" + ", because:" * bool(voters))
        for j in voters[:5]:
            print(f"  they gave {row[0, j]} to {self._name(j):<36} {weights[j]:4.0%} of the vote")
        if others := voters[5:]:
            print(f"  and {len(others)} more had the other {sum(weights[j] for j in others):.0%}")

    def _name(self, item: Any) -> str:
        return f"{self.data.titles[item]} ({self.data.genre_names[self.data.title_genres[item]]})"

    @needs("q3")
    def show_neighbors(self) -> None:
        self._show(plots.neighbors(*self._results("cf_errors", "mean_error").values()))

    @needs("q4")
    def show_shrinkage(self) -> None:
        data, penalties = self.data, [0.1, 0.3, 1, 3, 10, 30, 100]
        counts = np.count_nonzero(data.train, axis=1)
        rows = data.train[[counts.argmax(), counts.argmin()]]
        solve = self._experiments.f.solve_factors
        vectors = [solve(rows, data.learned_factors, data.train_mean, reg) for reg in penalties]
        lengths = np.linalg.norm(np.array(vectors), axis=2).T
        labels = [f"a user with {n} ratings" for n in (counts.max(), counts.min())]
        self._show(plots.shrinkage(penalties, dict(zip(labels, lengths / lengths[:, :1]))))

    def show_losses(self, losses: list[float]) -> None:
        self._show(plots.descent("The ALS objective", "round", "loss", losses))

    @needs("q5")
    def show_overfitting(self) -> None:
        self._show(plots.overfitting(self._results("overfitting")["overfitting"]))

    def show_factors(self, factors: np.ndarray) -> None:
        self._show(plots.factor_space(self.data, factors))

    @needs()
    def show_comparison(self) -> None:
        figures = findings(self._results("mean_error", "cf_errors", "als_error"))
        errors = dict(zip(["global mean", "item CF", "ALS"], figures.values()))
        print("Held-out RMSE:  " + "   ".join(f"{name} {e:.3f}" for name, e in errors.items()))
        self._show(plots.bars(f"Held-out ratings of {self.data.service}", errors))

    @needs("cold_start_curve")
    def show_cold_start(self) -> None:
        self._show_curves({"cf_curve": "item CF", "als_curve": "ALS fold-in"})

    @needs("popularity_prior", "blend")
    def show_blend(self) -> None:
        self._show_curves(
            {"cf_curve": "item CF", "als_curve": "ALS fold-in", "blend_curve": "ALS + popularity"}
        )

    def _show_curves(self, labels: dict[str, str]) -> None:
        curves = {labels[name]: curve for name, curve in self._results(*labels).items()}
        self._show(plots.cold_start(curves, self.stored["als_curve"][0]))

    @needs("predict_new_item")
    def show_new_titles(self) -> None:
        errors = self._results("new_title_errors")["new_title_errors"]
        self._show(plots.bars("Titles that nobody has rated", errors))

    @needs("predict_newcomer")
    def recommend(self, my_ratings: dict[str, float]) -> None:
        titles, history = self.data.titles, np.zeros(len(self.data.titles))
        known = {title.casefold(): item for item, title in enumerate(titles)}
        for title, stars in my_ratings.items():
            key = str(title).strip().casefold()
            if key not in known:
                [close] = difflib.get_close_matches(key, known, n=1, cutoff=0)
                print(f"There is no {title!r}. Did you mean {titles[known[close]]!r}?")
                return
            if stars not in np.arange(1, 5.5, 0.5):
                print(f"Give {title} from 1 to 5 stars, not {stars!r}.")
                return
            history[known[key]] = stars
        scores = self._experiments.fold_in(history)
        print(f"Your top five on {self.data.service}:")
        for item in [item for item in np.argsort(-scores) if not history[item]][:5]:
            print(f"  {scores[item]:.1f} stars  {self._name(item)}")

    @needs("q10")
    def show_biases(self) -> None:
        results = self._results("mean_error", "cf_errors", "als_error", "bias_errors")
        errors = dict(zip(["global mean", "item CF", "ALS"], findings(results).values()))
        self._show(plots.bars("Held-out ratings, with biases", errors | results["bias_errors"]))

    @needs("q11")
    def show_sgd(self) -> None:
        errors = self._results("sgd_errors")["sgd_errors"]
        labels = "Learning one rating at a time", "pass over the ratings", "held-out RMSE (stars)"
        self._show(plots.descent(*labels, errors))

    def show_pearson(self) -> None:
        pearson = pd.DataFrame(self.data.train).replace(0, np.nan).corr().fillna(0).to_numpy()
        tables = {"Pearson correlation": pearson, "Adjusted cosine": self.data.title_similarity}
        self._show(plots.similarities(self.data, tables))

    def show_svd(self) -> None:
        labels = {"svd_error": "zero-filled SVD", "mean_error": "global mean", "als_error": "ALS"}
        errors = {label: self.stored[name] for name, label in labels.items()}
        self._show(plots.bars(f"Held-out ratings, {self.data.n_factors} factors", errors))

    @needs()
    def try_movielens(self, folder: str) -> None:
        if problem := movielens.problem_with(folder):
            print(problem)
        elif self.ready("q1", "q2", "q3", "q5", "q10"):
            report, errors = movielens.study(folder, self._experiments.f)
            print(report)
            self._show(plots.bars("Held-out ratings of MovieLens", errors))

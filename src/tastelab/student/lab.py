"""The part of the notebook's `lab` that runs experiments and shows their pictures."""

import base64
import io
import runpy
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from tastelab.checks.calls import Outcome, Sink, describe, fresh, quiet, student_frames
from tastelab.checks.feedback import crash
from tastelab.checks.stopping import TimeUp, time_limit
from tastelab.student.grader import RUN_ABOVE, Grader, are_same
from tastelab.student.results import stoppable
from tastelab.student.shows import Experiment, Functions, Picture, Show


class BaseLab:
    data: Any
    patience = 0.25  # Seconds of CPU time for an experiment, after which its stored result is used.
    draws = True  # A build turns this off where it keeps no output.

    def __init__(
        self, folder: Path, env: dict[str, Any], stored: dict[str, Any], outline: dict[str, Any]
    ) -> None:
        self.env, self.stored, self.given = env, stored, outline["given"]
        self.grader = Grader(folder / "cases", env, outline)
        self._experiments: dict[str, Experiment] = {}
        self._results: dict[str, tuple[list[Any], Any]] = {}  # Each after the code that it used.
        for question in outline["shows"]:
            for name, value in runpy.run_path(str(folder / "shows" / f"{question}.py")).items():
                if isinstance(value, Experiment):
                    self._experiments[name] = value
                elif isinstance(value, Show):
                    setattr(self, name, partial(self._show, value))

    def ready(self, *answers: str) -> bool:
        """Return whether a cell can call these questions' functions. If not, say what to do."""
        if self._waits_for(answers):
            return False
        for function in self._asked(answers):
            if changed := self.grader.verdict(function).changed:
                print(
                    f"{function} is right, but it changes its argument {changed}, which would "
                    "spoil the notebook's data. Make it work on a copy, then run this cell again."
                )
                return False
        return all(map(self._is_set, answers))

    def functions(self) -> Functions:
        """Return the group's functions, made quiet, since a cell may call them very often."""

        def call_quietly(function: Callable, *args: Any) -> Any:
            with quiet(Sink()), self.grader.nothing_displayed():
                return function(*args)

        functions = self._functions().items()
        return Functions(**{name: partial(call_quietly, function) for name, function in functions})

    def results(self, *names: str) -> list[Any]:
        """Run these experiments with the group's functions where that can be done.

        The stored result stands in where a function is unfinished, or is not in this notebook. It
        also does where one is slow, since a function that passes its check gives the same figures.
        """
        needs = [need for name in names for need in self._experiments[name].needs]
        if waiting := self._unfinished(needs):
            print(f"Waiting for {waiting}. Meanwhile, stored figures let you go on.")
        return [self._result(name) for name in names]

    def _result(self, name: str) -> Any:
        experiment, result = self._experiments[name], self.stored[name]
        is_set = all(map(self._is_set, experiment.needs))
        if not self.patience or not is_set or self._unfinished(experiment.needs):
            return result
        uses = [used for need in experiment.needs for used in self.grader.uses(need)]
        if name not in self._results or not are_same(self._results[name][0], uses):
            functions = Functions(**self._functions())
            with (
                suppress(TimeUp),
                quiet(Sink()),
                self.grader.nothing_displayed(),
                time_limit(self.patience, self.env),
            ):
                result = experiment.run(self.data, functions)
            self._results[name] = uses, result
        return self._results[name][1]

    def _functions(self) -> dict[str, Callable]:
        """Return the group's functions. One that changes an argument is given copies."""

        def on_copies(function: Callable, *args: Any) -> Any:
            return function(*(arg if isinstance(arg, str) else fresh(arg) for arg in args))

        found = {n: self.env[n] for n in (*self.grader.owner, *self.given) if n in self.env}
        careless = (name for name in found if name in self.grader.changes_arguments)
        return found | {name: partial(on_copies, found[name]) for name in careless}

    def _is_set(self, answer: str) -> bool:
        """Return whether this notebook asks for the answer, or gives it and has run it."""
        asked = answer in self.grader.owner or answer in self.grader.questions
        return asked or (answer in self.given and answer in self.env)

    def _asked(self, answers: Iterable[str]) -> list[str]:
        """Return the functions, among these and in these questions, that the group has to write."""
        questions = self.grader.questions
        named = (n for a in answers for n in (questions[a]["answers"] if a in questions else [a]))
        return [name for name in dict.fromkeys(named) if name in self.grader.owner]

    def _unfinished(self, answers: Iterable[str]) -> str:
        """Name those of the questions or functions that are asked for and do not work yet."""
        missing: dict[str, list[str]] = {}
        for function in self._asked(answers):
            if self.grader.verdict(function).state != "right":
                missing.setdefault(self.grader.owner[function], []).append(function)
        return " and ".join(f"{name} ({', '.join(own)})" for name, own in missing.items())

    def _waits_for(self, answers: tuple[str, ...]) -> bool:
        """Return whether one of these is unfinished or has not been run, and say which."""
        given = (name for name in answers if name in self.given)
        if unrun := [name for name in (*self._asked(answers), *given) if name not in self.env]:
            print(f"Waiting for the cell of {unrun[0]} to be run. {RUN_ABOVE}")
        elif waiting := self._unfinished(answers):
            print(f"Waiting for {waiting}. Run this cell again once its check passes.")
        return bool(unrun or waiting)

    @stoppable()
    def _show(self, show: Show, *args: Any, **kwargs: Any) -> None:
        """Run one of the questions' cells. A crash is shown without our own frames."""
        if self._waits_for(show.needs):
            return
        try:
            with np.errstate(all="ignore"):
                picture = show.run(self, *args, **kwargs)
        except Exception as error:
            frames = student_frames(error, self.env)
            outcome = Outcome(error=type(error).__name__, message=describe(error), frames=frames)
            print(frames[0].function if frames else "This cell", crash(outcome))
            self.failure = error  # A build stops on this, rather than hand out a broken cell.
            return
        if picture and self.draws:
            _draw(picture)


def _draw(picture: Picture) -> None:
    """Show the picture, with its alt text in each of the places where an editor looks for it.

    JupyterLab reads it only from HTML. VS Code gives a PNG the plain text, and nbconvert gives it
    the metadata.
    """
    from IPython.display import display  # The autograder runs set-up without IPython.

    image = io.BytesIO()
    options: dict[str, Any] = {"dpi": 90, "facecolor": "white", "metadata": {"Software": None}}
    picture.figure.savefig(image, format="png", **options)
    png, alt = base64.b64encode(image.getvalue()).decode(), picture.alt
    html = f'<img src="data:image/png;base64,{png}" alt="{escape(alt)}" style="max-width: 100%">'
    data = {"text/html": html, "image/png": png, "text/plain": alt}
    display(data, metadata={"image/png": {"alt": alt}}, raw=True)

"""The part of the notebook's `lab` that runs experiments and shows their pictures."""

import base64
import io
import runpy
import time
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from IPython.display import display

from tastelab.checks.calls import Outcome, Sink, student_frames
from tastelab.checks.feedback import crash
from tastelab.student.grader import Grader
from tastelab.student.shows import Experiment, Functions, Picture, Show

PATIENCE = 0.4  # Seconds for an experiment, after which its stored result is used.


class TooSlow(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class BaseLab:
    data: Any

    def __init__(
        self, folder: Path, env: dict[str, Any], stored: dict[str, Any], outline: dict[str, Any]
    ) -> None:
        self.env, self.stored, self.given = env, stored, outline["given"]
        self.grader = Grader(folder / "cases", env, outline)
        self._experiments: dict[str, Experiment] = {}
        for question in outline["shows"]:
            for name, value in runpy.run_path(str(folder / "shows" / f"{question}.py")).items():
                if isinstance(value, Experiment):
                    self._experiments[name] = value
                elif isinstance(value, Show):
                    setattr(self, name, partial(self._show, value))

    def ready(self, *answers: str) -> bool:
        """Return whether these questions or functions can be used. If not, say what to finish."""
        if waiting := self._unfinished(answers):
            print(f"Waiting for {waiting}. Run this cell again once its check has no complaint.")
        return not waiting and all(map(self._is_set, answers))

    def functions(self, deadline: float = float("inf")) -> Functions:
        """Return the group's functions, made quiet: an experiment calls them thousands of times."""

        def quiet(function: Callable, *args: Any) -> Any:
            if time.thread_time() > deadline:
                raise TooSlow
            with redirect_stdout(Sink()):
                return function(*args)

        names = (name for name in [*self.grader.owner, *self.given] if name in self.env)
        return Functions(**{name: partial(quiet, self.env[name]) for name in names})

    def results(self, *names: str) -> list[Any]:
        """Run these experiments with the group's functions where that can be done.

        The stored result stands in where a function is unfinished, or is not in this notebook. It
        also does where one is slow, since a function that passes its check gives the same figures.
        """
        needs = {name: self._experiments[name].needs for name in names}
        if waiting := self._unfinished(need for own in needs.values() for need in own):
            print(f"Waiting for {waiting}. Meanwhile, stored figures let you go on.")
        found = {name: self.stored[name] for name in names}
        for name, own in needs.items():
            if all(map(self._is_set, own)) and not self._unfinished(own):
                functions = self.functions(time.thread_time() + PATIENCE)
                with suppress(TooSlow):
                    found[name] = self._experiments[name].run(self.data, functions)
        return list(found.values())

    def _is_set(self, answer: str) -> bool:
        """Whether this notebook asks for the answer, or gives it and has run it."""
        asked = answer in self.grader.owner or answer in self.grader.questions
        return asked or (answer in self.given and answer in self.env)

    def _unfinished(self, answers: Iterable[str]) -> str:
        """Name those of the questions or functions that are asked for and do not work yet."""
        missing: dict[str, list[str]] = {}
        for answer in dict.fromkeys(answers):
            question = self.grader.questions.get(answer)
            for function in question["answers"] if question else [answer]:
                if function in self.grader.owner and not self.grader.works(function):
                    missing.setdefault(self.grader.owner[function], []).append(function)
        return " and ".join(f"{name} ({', '.join(own)})" for name, own in missing.items())

    def _show(self, show: Show, *args: Any, **kwargs: Any) -> None:
        """Run one of the questions' cells. A crash is shown without our own frames."""
        if self._unfinished(show.needs):
            self.ready(*show.needs)
            return
        try:
            with np.errstate(all="ignore"):
                picture = show.run(self, *args, **kwargs)
        except Exception as error:
            frames = student_frames(error, self.env)
            outcome = Outcome(error=type(error).__name__, message=str(error), frames=frames)
            print(frames[0].function if frames else "This cell", crash(outcome))
            self.failure = error  # A build stops on this, rather than hand out a broken cell.
            return
        if picture:
            _draw(picture)


def _draw(picture: Picture) -> None:
    image = io.BytesIO()
    options: dict[str, Any] = {"dpi": 90, "facecolor": "white", "metadata": {"Software": None}}
    picture.figure.savefig(image, format="png", **options)
    data = {"image/png": base64.b64encode(image.getvalue()).decode(), "text/plain": picture.alt}
    display(data, metadata={"image/png": {"alt": picture.alt}}, raw=True)

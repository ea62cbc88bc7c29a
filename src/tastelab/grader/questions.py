"""The questions, and the three faces of a reference answer: solution, stub and helper."""

import ast
import inspect
import re
from dataclasses import dataclass
from functools import cache

from tastelab import solutions

FINDINGS = "findings"


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    answers: tuple[str, ...]
    points: float
    minutes: int = 0  # 0 for "Going further".
    helpers: tuple[str, ...] = ()  # Earlier answers that this one is scored as if right.


QUESTIONS = {
    question.name: question
    for question in [
        Question("q1", "Measure the matrix", ("missing_fraction", "global_mean", "rmse"), 9, 5),
        Question(
            "q2", "Adjusted cosine", ("adjusted_cosine_similarity",), 18, 10, ("global_mean",)
        ),
        Question("q3", "Predict from neighbours", ("predict_cf",), 15, 9),
        Question("q4", "One half-step", ("solve_factors",), 12, 7),
        Question("q5", "Alternating least squares", ("als",), 10, 6, ("solve_factors", "rmse")),
        Question("q6", "Find the genres", ("genre_purity",), 6, 4),
        Question("q7", "Compare the methods", (FINDINGS,), 6, 2),
        Question(
            "q8",
            "A new user arrives",
            ("predict_newcomer", "cold_start_curve"),
            12,
            9,
            ("solve_factors", "rmse"),
        ),
        Question(
            "q9",
            "When ratings cannot help",
            ("popularity_prior", "blend", "predict_new_item"),
            12,
            6,
            ("global_mean",),
        ),
        Question("q10", "Fit the biases", ("fit_biases",), 0, 0, ("global_mean",)),
        Question("q11", "One gradient step", ("sgd_step",), 0),
    ]
}
OWNER = {answer: question.name for question in QUESTIONS.values() for answer in question.answers}
FUNCTIONS = [answer for answer in OWNER if answer != FINDINGS]
PARTS = {
    "als": ["user_factors", "item_factors", "losses"],
    "fit_biases": ["mean", "user_biases", "item_biases"],
    "sgd_step": ["user_bias", "item_bias", "user_vector", "item_vector"],
}
_BLOCK = re.compile(r"^ *# BEGIN SOLUTION\n(.*?)^ *# END SOLUTION\n", re.MULTILINE | re.DOTALL)


@cache
def _marked(name: str) -> str:
    # A notebook has no import of Callable, and `callable` reads as well there.
    return inspect.getsource(getattr(solutions, name)).replace("Callable", "callable")


def solution(name: str) -> str:
    return _BLOCK.sub(r"\1", _marked(name))


def stub(name: str) -> str:
    return _BLOCK.sub("    ...\n", _marked(name))


def secret_lines(name: str) -> list[str]:
    """The lines of code that the stub leaves out."""
    lines = (line.strip() for block in _BLOCK.findall(_marked(name)) for line in block.splitlines())
    return [line for line in lines if not line.startswith("#")]


def params(name: str) -> list[str]:
    return list(inspect.signature(getattr(solutions, name)).parameters)


def bare(name: str) -> str:
    """The solution without its docstring and comments."""
    tree = ast.parse(solution(name))
    function = tree.body[0]
    assert isinstance(function, ast.FunctionDef)
    del function.body[0]
    return ast.unparse(tree)


def findings_cell(figures: dict[str, float] | None = None) -> str:
    labels = {"mean": "the global mean", "cf": "item CF", "als": "ALS"}
    lines = (
        f'    "{key}": {f"{figures[key]:.3f}" if figures else "..."},  # {label}\n'
        for key, label in labels.items()
    )
    return f"{FINDINGS} = {{\n{''.join(lines)}}}\n"

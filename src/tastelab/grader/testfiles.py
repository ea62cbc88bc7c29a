"""Writes each question's Otter test file: for the grader, and a public one for each notebook."""

import json
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from tastelab import solutions
from tastelab.checks.calls import Outcome, call
from tastelab.checks.cases import Function
from tastelab.checks.values import decode, encode
from tastelab.grader import hidden, public, samples
from tastelab.grader.mistakes import MISTAKES, START_IGNORED, WHY_START, Mistake
from tastelab.grader.questions import FINDINGS, PARTS, Question, bare, params
from tastelab.section import Section
from tastelab.student.experiments import findings
from tastelab.synthetic import stream

Json = dict[str, Any]
VARIABLES = {
    "train": ["ratings", "ratings_matrix"],
    "train_mean": ["mean"],
    "title_genres": ["genres"],
    "title_similarity": ["similarity"],
    "user_baseline": ["baseline"],
    "start_factors": ["item_factors"],
    "learned_factors": ["item_factors", "fixed"],
}


@dataclass(frozen=True)
class Recipe:
    """A case's examples that all sections share, and whether each section adds its own."""

    case: Json
    section: bool


def define(source: str) -> dict[str, Any]:
    """The reference answers, with those that `source` defines in their place."""
    env = {"np": np, **{name: getattr(solutions, name) for name in solutions.__all__}}
    exec(source, env)
    return env


def describe(name: str) -> Function:
    mistakes = {mistake.title: mistake.why for mistake in MISTAKES if mistake.function == name}
    variables = {v: p for v, own in VARIABLES.items() for p in own if p in params(name)}
    ignoring = {"item_factors": START_IGNORED} if name == "als" else {}
    mistakes |= dict.fromkeys(ignoring.values(), WHY_START)
    return Function(params(name), PARTS.get(name, []), mistakes, variables, ignoring)


@cache
def _faulty(title: str) -> dict[str, Any]:
    return define(next(mistake.source for mistake in MISTAKES if mistake.title == title))


def _run(env: dict[str, Any], name: str, example: Json) -> Outcome:
    return call(env, name, decode(example["args"]), {}, seconds=60)


def _example(name: str, args: tuple[Any, ...]) -> Json:
    example = {"args": encode(args)}
    outcome = _run(vars(solutions), name, example)
    if outcome.error:
        raise RuntimeError(f"{name} raised {outcome.error}: {outcome.message}")
    return {**example, "expected": encode(outcome.value)}


def _shown(name: str, args: tuple[Any, ...]) -> Json:
    example, function, results = _example(name, args), describe(name), {}
    for title in (m.title for m in MISTAKES if m.function == name):
        outcome = _run(_faulty(title), name, example)
        if not function.agrees(outcome, example["expected"]):
            results[title] = None if function.agrees(outcome, None) else encode(outcome.value)
    return {**example, "shown": True, "edge": isinstance(args, public.Edge), "mistakes": results}


def _catches(cases: list[Json], mistake: Mistake) -> bool:
    function, faulty = describe(mistake.function), _faulty(mistake.title)
    return any(
        not function.agrees(_run(faulty, mistake.function, e), e["expected"], case["only"])
        for case in cases
        for e in case["examples"]
    )


def _varied(examples: list[Json]) -> bool:
    return len({json.dumps(example["expected"]) for example in examples}) > 1


def _case(name: str, rule: str, examples: list[Json], only: list[int] | None = None) -> Json:
    return {"function": name, "rule": rule, "hidden": True, "only": only, "examples": examples}


def _hidden_cases(name: str, seed: int) -> list[Json]:
    """The first draw on which no constant earns a mark and every known mistake loses one."""
    for attempt in range(100):
        cases = []
        for rule in hidden.RULES[name]:
            draws = (
                hidden.Draw(n, seed, name, rule.text, attempt) for n in range(hidden.N_EXAMPLES)
            )
            examples = [_example(name, rule.draw(draw)) for draw in draws if rule.draw]
            cases.append(_case(name, rule.text, examples, rule.only))
        if all(_varied(case["examples"]) for case in cases if case["examples"]) and all(
            _catches(cases, mistake) for mistake in MISTAKES if mistake.function == name
        ):
            return cases
    raise RuntimeError(f"the hidden cases of {name} miss one of its known mistakes")


@cache
def recipes(question: Question, seed: int) -> list[Recipe]:
    found = []
    for name in question.answers:
        shown = [_shown(name, args) for args in public.EXAMPLES.get(name, [])]
        found.append(Recipe({**_case(name, "public examples", shown), "hidden": False}, True))
        if name == FINDINGS:
            for part, label in enumerate(["the global mean", "item CF", "ALS"]):
                found.append(Recipe(_case(name, f"the figure for {label}", [], [part]), True))
        else:
            cases = zip(_hidden_cases(name, seed), hidden.RULES[name])
            found += [Recipe(case, rule.section) for case, rule in cases]
    return found


def section_examples(question: Question, seed: int, section: Section) -> list[list[Json]]:
    """What this section adds to each of the question's cases."""

    def draw(recipe: Recipe) -> list[Json]:
        name, secret = recipe.case["function"], recipe.case["hidden"]
        if name == FINDINGS:
            figures = findings(section.results)
            return [{"args": [list(figures)], "expected": encode(list(figures.values()))}]
        rng = stream(seed, section.name, name, secret)
        timed = {"cpu": samples.Q2_CPU_SECONDS} if question.name == "q2" else {}
        for size in count(1):
            examples = [
                _example(name, samples.sample(section.data, rng, name)) for _ in range(size)
            ]
            if _varied(recipe.case["examples"] + examples):
                break
        return [{**example, **timed} for example in examples]

    return [draw(recipe) if recipe.section else [] for recipe in recipes(question, seed)]


def write_suites(question, seed, sections, *, seconds, public_only):  # type: ignore[no-untyped-def]
    cases, files = [recipe.case for recipe in recipes(question, seed)], {}
    for name in question.answers:
        kept = [
            n
            for n, c in enumerate(cases)
            if c["function"] == name and not (public_only and c["hidden"])
        ]
        paths = {"mean": ["mean_error"], "cf": ["cf_errors", 4], "als": ["als_error"]}
        function = Function([], [], {}, figures=paths) if name == FINDINGS else describe(name)
        helpers = () if public_only else question.helpers
        suite = {
            "function": vars(function),
            "cases": [cases[n] for n in kept],
            "sections": {section: [own[n] for n in kept] for section, own in sections.items()},
            "seconds": seconds,
            "helpers": {helper: f"import numpy as np\n{bare(helper)}" for helper in helpers},
        }
        files[f"cases/{name}.json"] = compact(suite) + "\n"
    return files


def write_test(question: Question, seed: int, points: float) -> str:
    """Public cases carry no points, so that typing in their answers earns nothing."""
    lines = [
        "from pathlib import Path",
        "import tastelab_checks as c",
        "from otter.test_files import test_case",
        "OK_FORMAT = False",
        f"name = {question.name!r}",
        f"points = {points}",
        'cases = Path(c.__file__).with_name("cases")',
        f"suites = {{n: c.Suite.load(cases / f'{{n}}.json') for n in {question.answers}}}",
    ]
    for name in question.answers:
        cases = [r.case for r in recipes(question, seed) if r.case["function"] == name]
        for number, case in enumerate(cases):
            weight = "hidden=True" if case["hidden"] else "points=0"
            lines += [
                f"@test_case(name={name + ': ' + case['rule']!a}, {weight})",
                f"def test_{name}_{number}(env):",
                f"    suites[{name!r}].check({number}, env)",
            ]
    return "\n".join(lines) + "\n"


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)

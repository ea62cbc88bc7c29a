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
from tastelab.grader.mistakes import MISTAKES, Mistake
from tastelab.grader.questions import FINDINGS, PARTS, Question, bare, params
from tastelab.section import Section
from tastelab.student.experiments import findings
from tastelab.synthetic import stream

Json = dict[str, Any]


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
    return Function(params(name), PARTS.get(name, []), mistakes)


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
    for title in function.mistakes:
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


def write_test(
    question: Question,
    seed: int,
    sections: dict[str, list[list[Json]]],
    *,
    points: float,
    seconds: float,
    public_only: bool,
) -> str:
    """Public cases carry no points, so that typing in their answers earns nothing."""
    cases = [recipe.case for recipe in recipes(question, seed)]
    kept = [n for n, case in enumerate(cases) if not (public_only and case["hidden"])]
    helpers = [] if public_only else list(question.helpers)
    lines = [
        "# Written by `tastelab build`. Edit course.toml and rebuild; do not edit this file.",
        *(["import numpy as np"] if helpers else []),
        "from otter.test_files import test_case",
        f"from {'tastelab_student.checks' if public_only else 'tastelab_checks'} import Suite",
        "",
        "OK_FORMAT = False",
        f"name = {question.name!r}",
        f"points = {0 if public_only else points}",
        "",
        *(f"\n{bare(helper)}\n" for helper in helpers),
        "",
        "suite = Suite(",
        f"    seconds={seconds},",
        f"    helpers=[{', '.join(helpers)}],",
        "    functions={",
        *(f"        {n!r}: {vars(describe(n))!a}," for n in question.answers if n != FINDINGS),
        "    },",
        "    cases=[",
        *(_case_source(cases[n]) for n in kept),
        "    ],",
        "    sections={",
        *(
            f"        {name!r}: {compact([extra[n] for n in kept])!a},"
            for name, extra in sections.items()
        ),
        "    },",
        ")",
    ]
    for number, case in enumerate(cases[n] for n in kept):
        weight = "hidden=True" if case["hidden"] else "points=0"
        lines += [
            "\n",
            f"@test_case(name={case['function'] + ': ' + case['rule']!a}, {weight})",
            f"def test_{number}(env):",
            f"    suite.check({number}, env)",
        ]
    return "\n".join(lines) + "\n"


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _case_source(case: Json) -> str:
    head = ascii({key: value for key, value in case.items() if key != "examples"})[:-1]
    examples = "".join(f"            {example!a},\n" for example in case["examples"])
    return f"        {head}, 'examples': [\n{examples}        ]}},"

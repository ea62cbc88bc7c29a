"""Runs a reference on its inputs, to write the file of cases that `checks.Suite` loads."""

import json
from collections.abc import Sequence
from typing import Any

from tastelab.activity.cases import N_DRAWS, Cases, Draw, Edge, Figures, Inputs, Rule, Sample
from tastelab.activity.lab.data import VARIABLES
from tastelab.activity.service import stream
from tastelab.authoring.library import Answer, Library, blamed_on
from tastelab.authoring.reference import count_blanks
from tastelab.authoring.sections import SectionData
from tastelab.authoring.sources import BUILT_IN
from tastelab.authoring.working import given_lines, working
from tastelab.checks.calls import Outcome, call
from tastelab.checks.cases import Function
from tastelab.checks.figures import read_figures
from tastelab.checks.values import decode, encode
from tastelab.errors import UserError

Json = dict[str, Any]
Extras = list[list[Json]]  # For each case, the examples that one section adds.
MAX_TRIES = 100


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


class Recipe:
    """One answer's cases. The public one comes first, and carries no points."""

    function: Function
    cases: list[Json]

    def __init__(self, library: Library, answer: Answer) -> None:
        self.library, self.answer, self.name = library, answer, answer.name
        self.path = answer.folder.files["cases.py"]
        self.helpers: list[str] = []

    def extras(self, section: SectionData) -> Extras:
        raise NotImplementedError

    def write(self, sections: dict[str, Extras], seconds: float, public_only: bool) -> str:
        """Return the file of cases: all of it for the autograder, or the notebook's part."""
        end = 1 if public_only else None
        sources = {}
        for name in [] if public_only else self.helpers:
            helper = self.library.answers[name]
            assert helper.reference
            above = f"import numpy as np\n{helper.folder.imports}"
            sources[name] = (
                above + helper.folder.support(helper.reference.solution) + helper.reference.solution
            )
        suite = {
            "function": vars(self.function),
            "cases": self.cases[:end],
            "sections": {section: extras[:end] for section, extras in sections.items()},
            "seconds": seconds,
            "helpers": sources,
        }
        return compact(suite) + "\n"

    def _case(self, rule: str, examples: list[Json], only: list[int] | None = None) -> Json:
        case = {"function": self.name, "rule": rule, "hidden": rule != "public examples"}
        return {**case, "only": only, "examples": examples}


class FiguresRecipe(Recipe):
    def __init__(self, library: Library, answer: Answer, figures: Figures) -> None:
        super().__init__(library, answer)
        self.function = Function([], [], {}, figures=figures.paths)
        hidden = (self._case(label, [], [n]) for n, label in enumerate(figures.labels.values()))
        self.cases = [self._case("public examples", []), *hidden]

    def extras(self, section: SectionData) -> Extras:
        paths = self.function.figures
        example = {"args": [list(paths)], "expected": encode(read_figures(paths, section.results))}
        return [[example] for _ in self.cases]


class FunctionRecipe(Recipe):
    def __init__(self, library: Library, answer: Answer, spec: Cases, seed: int) -> None:
        super().__init__(library, answer)
        assert answer.reference
        self.spec, self.seed, params = spec, seed, answer.reference.params
        if not spec.public or not spec.hidden or not all(isinstance(r, Rule) for r in spec.hidden):
            raise self._fault("needs at least one public input, and a list of Rule as hidden")
        known = [name for name in spec.helpers if name in library.answers]
        called = (name for other in known for name in library.calls(library.answers[other]))
        self.helpers = list(dict.fromkeys([*library.calls(answer), *known, *called]))
        self.function = Function(
            params,
            list(spec.parts),
            {mistake.title: mistake.why for mistake in answer.mistakes.values()},
            variables={v: p for v, usual in VARIABLES.items() for p in usual if p in params},
            ignoring={m.ignores: m.title for m in answer.mistakes.values() if m.ignores},
            blanks=count_blanks(answer.reference.stub(fill=True)),
            given=given_lines(answer.reference.stub(fill=True)),
            helpers=self.helpers,
        )
        self._faulty = {
            mistake.title: library.define(answer, source)
            for source, mistake in answer.mistakes.items()
            if not mistake.ignores
        }
        shown = [self._shown(args) for args in spec.public]
        # Drawn like the hidden examples, but the same for every course.
        twins = [
            {**example, "rule": rule.text}
            for number, rule in enumerate(spec.hidden)
            if callable(rule.inputs)
            for example in self._examples(number, rule, "public")
        ]
        self.cases = [self._case("public examples", shown + twins), *self._hidden(shown)]

    def extras(self, section: SectionData) -> Extras:
        make, found = self.spec.section, []
        for case, rule in zip(self.cases, [None, *self.spec.hidden]):
            rng, examples = stream(self.seed, section.name, self.name, case["hidden"]), []
            while make and (rule is None or rule.section):
                with blamed_on(self.path):
                    args = make(Sample(section.data, rng))
                examples.append({**self._example(args), "cpu": self.spec.cpu})
                if _varied(case["examples"] + examples, case["only"]) or len(examples) == MAX_TRIES:
                    break
            found.append(examples)
        return found

    def _hidden(self, shown: list[Json]) -> list[Json]:
        """Return the first draw on which no constant earns a mark, and each mistake loses one."""
        rules, public = self.spec.hidden, [example["args"] for example in shown]
        # A mistake that no public example shows may not be one for the course's own reference.
        titles = {title for example in shown for title in example["mistakes"]}
        for attempt in range(MAX_TRIES if any(callable(rule.inputs) for rule in rules) else 1):
            cases = [
                self._case(rule.text, self._examples(n, rule, self.seed, attempt), rule.only)
                for n, rule in enumerate(rules)
            ]
            problems = [
                f"has a rule, {rule.text!r}, that typed-in answers would pass; give it two or "
                "more inputs that are not public and have different results"
                for rule, case in zip(rules, cases)
                if not (rule.section and self.spec.section and not rule.inputs)
                if not _varied([e for e in case["examples"] if e["args"] not in public], rule.only)
            ]
            problems += [
                f"has no hidden input on which the mistake {title!r} shows; add one"
                for title in sorted(titles)
                if not self._catches(cases, title) and self._must_catch
            ]
            if not problems:
                return cases
        raise self._fault(problems[0])

    @property
    def _must_catch(self) -> bool:
        """The course's own cases need not catch our known mistakes."""
        mistakes = self.answer.folder.files["mistakes.py"]
        return BUILT_IN in self.path.parents or BUILT_IN not in mistakes.parents

    def _examples(self, number: int, rule: Rule, *key: object) -> list[Json]:
        make = rule.inputs
        with blamed_on(self.path):
            draws = (Draw(n, number, rule.awkward, *key, self.name) for n in range(N_DRAWS))
            inputs: Sequence[Inputs] = [make(draw) for draw in draws] if callable(make) else make
        return [self._example(args) for args in inputs]

    def _example(self, args: Inputs) -> Json:
        params = self.function.params
        if not isinstance(args, tuple) or len(args) > len(params):
            raise self._fault(f"has an input that is not a tuple ({', '.join(params)},); fix it")
        with blamed_on(self.path, f"an input of {self.name} is not made of numbers and arrays: "):
            example = {"args": json.loads(compact(encode(args)))}
        outcome = self._run(self.answer.folder.env, example)
        if outcome.error:
            line = f" at line {outcome.frames[0].line}" if outcome.frames else ""
            problem = f"raises {outcome.error}{line} ({' '.join(outcome.message.split())})"
        elif outcome.value is None or self.function.agrees(outcome, None):
            problem = f"returns a {outcome.kind} that is not made of finite numbers"
        elif not self.function.agrees(self._run(self.answer.folder.env, example), outcome.value):
            problem = "gives results that vary, or have unequal shapes and no `parts` to name them"
        else:
            return {**example, "expected": encode(outcome.value)}
        given = " ".join(repr(args).split())
        raise UserError(
            f"{self.answer.folder.files['solution.py']}: {self.name} {problem} on the input "
            f"{given[:120]}; fix the function, or that input in cases.py"
        )

    def _shown(self, args: Inputs) -> Json:
        example, results = self._example(args), {}
        for title, faulty in self._faulty.items():
            outcome = self._run(faulty, example)
            if not self.function.agrees(outcome, example["expected"]):
                breaks = self.function.agrees(outcome, None) or outcome.value is None
                results[title] = None if breaks else encode(outcome.value)
        assert self.answer.reference
        reference, code = self.answer.folder.env[self.name], self.answer.reference.bare
        example["working"] = working(reference, code, decode(example["args"]))
        return {**example, "shown": True, "edge": isinstance(args, Edge), "mistakes": results}

    def _catches(self, cases: list[Json], title: str) -> bool:
        return any(
            not self.function.agrees(self._run(self._faulty[title], e), e["expected"], case["only"])
            for case in cases
            for e in case["examples"]
        )

    def _run(self, env: dict[str, Any], example: Json) -> Outcome:
        return call(env, self.name, decode(example["args"]), {}, seconds=10)

    def _fault(self, problem: str) -> UserError:
        return UserError(f"{self.path}: {self.name} {problem}")


def make_recipe(library: Library, answer: Answer, seed: int) -> Recipe:
    if isinstance(answer.cases, Figures):
        return FiguresRecipe(library, answer, answer.cases)
    return FunctionRecipe(library, answer, answer.cases, seed)


def _varied(examples: list[Json], only: list[int] | None) -> bool:
    results = ([e["expected"][n] for n in only] if only else e["expected"] for e in examples)
    return len(set(map(compact, results))) > 1

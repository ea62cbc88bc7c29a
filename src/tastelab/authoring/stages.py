"""The steps of a build: draw each section, write what they share, then finish and prove each."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import nbformat

from tastelab.authoring.proofs import prove_no_leak, prove_scores
from tastelab.autograder import outline
from tastelab.autograder.documents import notebook_cells
from tastelab.autograder.scoring import Scorer
from tastelab.autograder.statements import split
from tastelab.checks import diagnosis, figures
from tastelab.checks.values import encode
from tastelab.config import Course
from tastelab.grader.bundle import bundle
from tastelab.grader.mistakes import MISTAKES
from tastelab.grader.questions import QUESTIONS
from tastelab.grader.testfiles import (
    Json,
    compact,
    recipes,
    section_examples,
    write_suites,
    write_test,
)
from tastelab.notebooks import pages
from tastelab.notebooks.assemble import assemble, kit_files
from tastelab.notebooks.execute import execute
from tastelab.notebooks.facts import facts
from tastelab.notebooks.prompts import PROMPTS
from tastelab.section import Section, draw_section
from tastelab.student.experiments import VARIABLES
from tastelab.synthetic import service_files


@dataclass(frozen=True)
class Draft:
    section: Section
    examples: dict[str, list[list[Json]]]  # By question, what the section adds to each case.
    facts: dict[str, Any]
    kit: dict[str, str]
    handout: str  # The student notebook.

    @property
    def own_statements(self) -> set[str]:
        code = (cell.text for cell in notebook_cells(self.handout.encode()) if cell.is_code)
        return {statement.digest for text in code for statement in split(0, text)}


def draw(course: Course, name: str) -> Draft:
    section = draw_section(name, course.sections[name], course.seed)
    examples = {q.name: section_examples(q, course.seed, section) for q in QUESTIONS.values()}
    kit = kit_files(course, section, _tests(course, {name: examples}, public_only=True))
    known = facts(course, section)
    handout = nbformat.writes(assemble(known, kit, solved=False)) + "\n"
    return Draft(section, examples, known, kit, handout)


def write_shared(course: Course, drafts: list[Draft], own: set[str], stage: Path) -> None:
    sections = [draft.section for draft in drafts]
    tests = _tests(course, {d.section.name: d.examples for d in drafts}, public_only=False)
    description = outline.Outline(
        format=outline.FORMAT,
        course=course.name,
        sections={
            d.section.name: outline.Section(
                d.section.service.name, d.section.edition, _plan(course, d)
            )
            for d in drafts
        },
        variables=VARIABLES,
        mistakes={
            **{mistake.title: mistake.why for mistake in MISTAKES},
            **diagnosis.GENERAL,
            figures.SWAPPED.title: figures.SWAPPED.text,
        },
        own_statements=sorted(own),
        limits=course.limits,
        visibility=course.visibility,
        settings=course.digest,
    )
    files = {
        "outline.json": msgspec.json.format(msgspec.json.encode(description)).decode() + "\n",
        **tests,
        **{
            f"tests/{n}.py": write_test(q, course.seed, course.points[n])
            for n, q in QUESTIONS.items()
        },
        **{
            f"setup/{d.section.name}.txt": nbformat.reads(d.handout, 4).cells[1].source
            for d in drafts
        },
        **{f"data/{s.name}.json": compact(encode(vars(s.data))) + "\n" for s in sections},
    }
    _write(stage / "grader", {**files, "autograder.zip": bundle(files, sections[0])})
    index = pages.index(course, {section.name: section.service.name for section in sections})
    prove_no_leak("notebooks/README.md", index.encode(), course, [])
    _write(stage / "notebooks", {"README.md": index})


def finish(course: Course, stage: Path, draft: Draft) -> str:
    name, tests = draft.section.name, _load_tests(stage / "grader")
    handout = f"notebooks/recommenders-{name}.ipynb"
    hidden = [
        example
        for question in QUESTIONS.values()
        for recipe, extra in zip(recipes(question, course.seed), draft.examples[question.name])
        if recipe.case["hidden"] and question.name != "q7"  # Its figures are there to be read off.
        for example in recipe.case["examples"] + extra
    ]
    prove_no_leak(handout, draft.handout.encode(), course, hidden)
    blank = execute(nbformat.reads(draft.handout, 4))
    prove_scores(name, tests, blank, "not started")
    solved = assemble(draft.facts, draft.kit, solved=True)
    prove_scores(name, tests, execute(solved), "right")
    files = {
        handout: draft.handout,
        f"solutions/recommenders-{name}-solution.ipynb": nbformat.writes(solved) + "\n",
        f"solutions/recommenders-{name}-staff.html": pages.staff_sheet(draft.facts, solved),
    }
    _write(stage, files)
    _write(stage / "synthetic" / name, service_files(draft.section.service))
    return name


def _tests(course: Course, examples: dict[str, Any], public_only: bool) -> dict[str, str]:
    files: dict[str, str] = {}
    for name, question in QUESTIONS.items():
        own = {section: extra[name] for section, extra in examples.items()}
        files |= write_suites(
            question, course.seed, own, seconds=course.limits.seconds, public_only=public_only
        )
    return files


def _plan(course: Course, draft: Draft) -> outline.Plan:
    questions = [
        outline.Question(
            q.name,
            q.answers[0],
            q.title,
            course.points[q.name],
            list(q.answers),
            "class" if q.minutes else "optional",
        )
        for q in QUESTIONS.values()
    ]
    answers = draft.facts["model_answers"]
    return outline.Plan(
        "full", questions, {n: outline.Prompt(n, p.text, answers[n]) for n, p in PROMPTS.items()}
    )


_load_tests = cache(Scorer)


def _write(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

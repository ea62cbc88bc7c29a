"""The steps of a build: draft each section, write what they share, then finish and prove each."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import nbformat

from tastelab.activity.lab.data import VARIABLES
from tastelab.activity.service import service_files
from tastelab.authoring import notebooks, pages, proofs
from tastelab.authoring.bundle import bundle
from tastelab.authoring.config import Course
from tastelab.authoring.execute import execute
from tastelab.authoring.otter_tests import write_test
from tastelab.authoring.plans import Layout
from tastelab.authoring.project import Project, load_project
from tastelab.authoring.script import Script
from tastelab.authoring.sections import SectionData, draw_section
from tastelab.authoring.suites import Extras
from tastelab.autograder import outline
from tastelab.autograder.handout import fingerprints
from tastelab.autograder.scoring import Scorer
from tastelab.checks import figures, known
from tastelab.checks.slips import Slip


@dataclass(frozen=True)
class Draft:
    section: SectionData
    plan: outline.Plan
    minutes: int
    extras: dict[str, Extras]  # By answer.
    set_up: str
    handout: str  # The student notebook.
    fingerprints: set[str]


def draft_new(course: Course, stage: Path, name: str) -> Draft:
    """Draw a section, write its data, and draft its notebook."""
    project = load_project(course)
    service, section = draw_section(project.library, name, course.sections[name], course.seed)
    write_files(stage / "synthetic" / name, service_files(service))
    return draft(project, section)


def draft(project: Project, section: SectionData) -> Draft:
    course, script = project.course, write_script(project, section)
    extras = {name: recipe.extras(section) for name, recipe in project.recipes.items()}
    set_up = notebooks.set_up_cell(script, project.recipes, extras, course.limits.seconds)
    handout = nbformat.writes(notebooks.notebook(script, set_up, False, course.colab_ai)) + "\n"
    own = fingerprints(handout.encode())
    return Draft(section, script.plan, script.minutes, extras, set_up, handout, own)


def grader_files(project: Project, drafts: list[Draft]) -> dict[str, str]:
    """Return all that grading needs, by its path in grader/."""
    course, first = project.course, drafts[0].section
    used = {draft.plan.name: draft.plan for draft in reversed(drafts)}
    description = outline.Outline(
        format=outline.FORMAT,
        course=course.name,
        sections={
            d.section.name: outline.Section(d.section.data.service, d.section.edition, d.plan)
            for d in drafts
        },
        plans={
            name: used.get(name) or write_script(project, first, layout).plan
            for name, layout in project.plans.items()
        },
        mistakes={
            **{t: why for r in project.recipes.values() for t, why in r.function.mistakes.items()},
            **known.GENERAL,
            **{slip.title: slip.hint for slip in Slip},
            figures.SWAPPED.title: figures.SWAPPED.text,
        },
        variables=list(VARIABLES),
        own_statements=sorted(set().union(*(draft.fingerprints for draft in drafts))),
        limits=course.limits,
        visibility=course.visibility,
        settings=course.digest,
    )
    files = {"outline.json": msgspec.json.format(msgspec.json.encode(description)).decode() + "\n"}
    for name, recipe in project.recipes.items():
        extras = {draft.section.name: draft.extras[name] for draft in drafts}
        files[f"cases/{name}.json"] = recipe.write(extras, course.limits.seconds, public_only=False)
    return files | {f"setup/{draft.section.name}.txt": draft.set_up + "\n" for draft in drafts}


def write_shared(project: Project, drafts: list[Draft], stage: Path) -> None:
    files = grader_files(project, drafts)
    written: list[dict[str, str]] = []
    for draft in drafts:
        tests = {
            f"tests/{q.name}.py": write_test(
                q.name, q.points, [project.recipes[a] for a in q.answers]
            )
            for q in draft.plan.questions
        }
        # Stock Otter knows one set of tests, so a section that has another gets a zip of its own.
        if not written:
            write_files(stage / "grader", files | tests)
        if not written or tests != written[0]:
            name = f"autograder-{draft.section.name}.zip" if written else "autograder.zip"
            write_files(stage / "grader", {name: bundle(files | tests)})
        written.append(tests)
    services = {draft.section.name: draft.section.data.service for draft in drafts}
    index = pages.index(project, services)
    proofs.prove_no_leak(project, "notebooks/README.md", index.encode())
    write_files(stage / "notebooks", {"README.md": index})


def finish(course: Course, stage: Path, draft: Draft) -> str:
    project, name = load_project(course), draft.section.name
    script, scorer = write_script(project, draft.section), _load_scorer(stage / "grader")
    handout = f"notebooks/recommenders-{name}.ipynb"
    proofs.prove_no_leak(project, handout, draft.handout.encode(), script.layout, draft.extras)
    for solved in (False, True):
        notebook = notebooks.notebook(script, draft.set_up, solved, course.colab_ai)
        places = [chapter.path for chapter in script.chapters for _ in chapter.cells]
        proofs.prove_scores(project, name, scorer, execute(notebook, places, solved), solved)
    files = {
        handout: draft.handout,
        f"solutions/recommenders-{name}-solution.ipynb": nbformat.writes(notebook) + "\n",
        f"solutions/recommenders-{name}-staff.html": pages.staff_sheet(project, script, notebook),
    }
    write_files(stage, files)
    return name


def write_script(project: Project, section: SectionData, layout: Layout | None = None) -> Script:
    course, layout = project.course, layout or project.layouts[section.name]
    return Script(project.library, layout, section, course.name, course.choices[section.name])


_load_scorer = cache(Scorer)


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

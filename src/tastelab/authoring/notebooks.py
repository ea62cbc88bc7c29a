"""Makes a section's notebook from its script, and the set-up cell with all that it packs."""

import base64
import re
from pathlib import Path

from nbformat import NotebookNode, from_dict, v4

from tastelab.activity.lab.data import VARIABLES
from tastelab.archive import pack, package_sources
from tastelab.authoring.library import blamed_on
from tastelab.authoring.script import Script
from tastelab.authoring.sources import BUILT_IN, read_text
from tastelab.authoring.suites import Extras, Recipe, compact
from tastelab.checks.values import encode
from tastelab.errors import UserError

PACKAGE = "tastelab_student"  # Not "tastelab", which may be installed in another version.
SHIPPED = ("checks", "student", "activity/lab")
MARKER = "# The set-up cell goes here."
TITLE = (
    '#@title Set-up: run this cell first { display-mode: "form" }\n'
    "# It unpacks your data and checks, and is safe to run again.\n"
    "# There is nothing here for you to read or change.\n"
)


def set_up_cell(
    script: Script, recipes: dict[str, Recipe], extras: dict[str, Extras], seconds: float
) -> str:
    section = script.section
    files = {f"{PACKAGE}/__init__.py": "", f"{PACKAGE}/activity/__init__.py": ""}
    for package in SHIPPED:
        files |= package_sources(package, f"{PACKAGE}/{package}")
    shows = {
        name: read_text(path)
        for name, folder in script.library.folders.items()
        if (path := folder.files.get("show.py"))
        if script.layout.part_of(name) or (BUILT_IN / "questions" / name).exists()
    }
    files |= {f"shows/{name}.py": source for name, source in shows.items()}
    files = {
        name: re.sub(r"(?m)^(\s*from )tastelab\.", rf"\1{PACKAGE}.", source)
        for name, source in files.items()
    }
    plan = script.plan
    for name in plan.answers:
        own = {section.name: extras[name]}
        files[f"cases/{name}.json"] = recipes[name].write(own, seconds, public_only=True)
    files["section.json"] = _section_file(script, recipes, list(shows), seconds)

    source = read_text(Path(__file__).with_name("setup_cell.py")).partition("\n\n")[2].rstrip()
    values = {
        "SECTION": section.name,
        "EDITION": section.edition,
        "PLAN": plan.name,
        "PACKED": base64.b64encode(pack(files)).decode(),
        "VARIABLES": ", ".join(VARIABLES),
    }
    return TITLE + re.sub(r"THE_([A-Z]+)", lambda word: values[word[1]], source)


def _section_file(
    script: Script, recipes: dict[str, Recipe], shows: list[str], seconds: float
) -> str:
    plan = script.plan
    results: dict[str, object] = {}
    questions = {}
    for question in plan.questions:
        helpers = {name for answer in question.answers for name in recipes[answer].helpers}
        questions[question.name] = {
            "title": question.title,
            "answers": question.answers,
            "helpers": [name for name in plan.answers if name in helpers],
            "when": question.when,
            "points": question.points,
        }
    given = (part for part in script.layout.parts if not part.asked)
    outline = {
        "questions": questions,
        "prompts": {number: prompt.when for number, prompt in plan.prompts.items()},
        "given": [answer.name for part in given for answer in part.answers],
        "shows": shows,
        "seconds": seconds,
    }
    for name, result in script.section.results.items():
        if (owner := script.library.owners[name]).parent.name in shows:
            with blamed_on(owner, f"the result of {name} is not made of numbers and text: "):
                compact(results.setdefault(name, encode(result)))
    data = encode(vars(script.section.data))
    return compact({"data": data, "results": results, "outline": outline})


def notebook(script: Script, set_up: str, solved: bool, colab_ai: bool) -> NotebookNode:
    cells: list[NotebookNode] = []
    for passage in (passage for chapter in script.chapters for passage in chapter.cells):
        text = passage.solved if solved and passage.solved is not None else passage.text
        # nbformat's own constructors validate each cell, which would double a build's time.
        cell = NotebookNode(cell_type="markdown", id=f"cell-{len(cells) + 1}", source=text)
        cell.metadata = NotebookNode()
        if passage.is_code:
            cell.update(cell_type="code", execution_count=None, outputs=[])
        if text == MARKER:
            cell.source = set_up
            cell.metadata.update(cellView="form", jupyter={"source_hidden": True})
            cell.metadata.update(editable=False, deletable=False)
        cells.append(cell)
    if sum(cell.source == set_up for cell in cells) != 1:
        raise UserError(
            f"{script.chapters[0].path} needs one python cell with only `{MARKER}`; put it back"
        )
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
        "colab": {"toc_visible": True} | ({} if colab_ai else {"generative_ai_disabled": True}),
    }
    return v4.new_notebook(cells=cells, metadata=from_dict(metadata))

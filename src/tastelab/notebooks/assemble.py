"""Turns the lesson into one section's student notebook and solution notebook."""

import base64
import re
from typing import Any

import jupytext
import nbformat
from markdown_it import MarkdownIt

from tastelab.archive import pack, package_sources
from tastelab.autograder.writing import PLACEHOLDER
from tastelab.checks.values import encode
from tastelab.config import Course
from tastelab.grader.questions import FINDINGS, QUESTIONS, findings_cell, solution, stub
from tastelab.grader.testfiles import compact
from tastelab.notebooks.facts import TEMPLATES
from tastelab.section import Section
from tastelab.student.experiments import VARIABLES

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
    "colab": {"toc_visible": True},
}
_inline = MarkdownIt().renderInline


def escape_markdown(text: str) -> str:
    return re.sub(r"[^\w\s,.:/'-]|_", lambda mark: f"&#{ord(mark[0])};", text)


def kit_files(course: Course, section: Section, tests: dict[str, str]) -> dict[str, str]:
    """All that the set-up cell unpacks."""
    questions = {
        q.name: {
            "title": q.title,
            "answers": q.answers,
            "helpers": q.helpers,
            "optional": not q.minutes,
        }
        for q in QUESTIONS.values()
    }
    shipped = {
        "data": encode(vars(section.data)),
        "results": encode(section.results),
        "outline": {"questions": questions, "seconds": course.limits.seconds},
    }
    return {
        "section.json": compact(shipped),
        **tests,
        "tastelab_student/__init__.py": "",
        **package_sources("checks", "tastelab_student/checks"),
        **package_sources("student", "tastelab_student/student"),
    }


def assemble(facts: dict[str, Any], kit: dict[str, str], solved: bool) -> nbformat.NotebookNode:
    def exercise(name: str) -> str:
        def answer(function: str) -> str:
            if function == FINDINGS:
                return findings_cell(facts["findings"] if solved else None)
            return solution(function) if solved else stub(function)

        cells = [*map(answer, QUESTIONS[name].answers), f'grader.check("{name}")\n']
        return "\n\n".join(f"```python\n{cell}```" for cell in cells)

    def prompt(number: str) -> str:
        answer = facts["model_answers"][number] if solved else PLACEHOLDER
        question = f"**Prompt {number}.** {facts['prompts'][number].text}"
        return f"{_cell(question)}\n\n{_cell(f'**Answer {number}:** {answer}')}"

    text = TEMPLATES.get_template("lesson.md").render(
        facts,
        course=escape_markdown(facts["course"]),
        setup="SETUP",
        exercise=exercise,
        prompt=prompt,
        hints=lambda *hints: _cell(
            "\n".join(_fold(f"Hint {n}", h) for n, h in enumerate(hints, 1))
        ),
        reading=lambda text: _cell(
            _fold("What the picture shows (open it after you have looked)", text)
        ),
    )
    notebook = jupytext.reads(text, "md")
    notebook.metadata = nbformat.from_dict(METADATA)
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells, 1):
        cell.id, cell.metadata = f"cell-{number}", nbformat.NotebookNode()
        if cell.source == "SETUP":
            cell.metadata.update(cellView="form", jupyter={"source_hidden": True})
            cell.source = TEMPLATES.get_template("setup_cell.py.jinja").render(
                facts, packed=base64.b64encode(pack(kit)).decode(), variables=", ".join(VARIABLES)
            )
    return notebook


def _cell(markdown: str) -> str:
    return f"<!-- #region -->\n{markdown}\n<!-- #endregion -->"


def _fold(summary: str, text: str) -> str:
    """Plain HTML inside, since notebook editors disagree about Markdown within a fold."""
    return f"<details><summary>{summary}</summary><p>{_inline(text)}</p></details>"

"""The two pages beside the notebooks: the students' index and each section's staff sheet."""

from typing import Any

from nbformat import NotebookNode

from tastelab.config import Course
from tastelab.grader.mistakes import MISTAKES
from tastelab.grader.questions import QUESTIONS
from tastelab.notebooks.assemble import escape_markdown
from tastelab.notebooks.facts import TEMPLATES

KEY_PLOTS = ("show_similarities", "show_factors", "show_overfitting", "show_blend")


def index(course: Course, services: dict[str, str]) -> str:
    colab = ""
    if course.repository:
        parts = [course.repository, "blob", course.branch, course.folder]
        colab = "https://colab.research.google.com/github/" + "/".join(filter(None, parts))
    template = TEMPLATES.get_template("index.md")
    return template.render(course=escape_markdown(course.name), sections=services, colab=colab)


def staff_sheet(facts: dict[str, Any], solved: NotebookNode) -> str:
    """Its plots are those of the solution notebook, which has been run."""
    pictures = {}
    for call in KEY_PLOTS:
        [cell] = (cell for cell in solved.cells if f"lab.{call}(" in cell.source)
        picture = next(output.data for output in cell.outputs if "data" in output)
        pictures[picture["text/plain"]] = picture["image/png"]
    likeliest = [
        (question.name, mistake)
        for question in QUESTIONS.values()
        if question.minutes
        for function in question.answers
        for mistake in [m for m in MISTAKES if m.function == function][: 3 // len(question.answers)]
    ]
    return TEMPLATES.get_template("staff.html").render(
        facts, pictures=pictures, likeliest=likeliest
    )

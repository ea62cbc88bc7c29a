"""The two pages beside the notebooks: the students' index and each section's staff sheet."""

from markdown_it import MarkdownIt
from markupsafe import Markup
from nbformat import NotebookNode

from tastelab.authoring.lesson import render
from tastelab.authoring.project import Project
from tastelab.authoring.script import Script, escape_markdown

_MARKDOWN = MarkdownIt()


def index(project: Project, services: dict[str, str]) -> str:
    course, colab = project.course, ""
    if course.repository:
        parts = [course.repository, "blob", course.branch, course.folder]
        colab = "https://colab.research.google.com/github/" + "/".join(filter(None, parts))
    names = {"course": escape_markdown(course.name), "sections": services, "colab": colab}
    return render(project.library.sources.texts()["index.md"], names)


def staff_sheet(project: Project, script: Script, solved: NotebookNode) -> str:
    """Return the page. Its plots are those of the solution notebook, which has been run."""
    cells = iter(solved.cells)
    pictures, likeliest, calls = {}, [], []
    expected: dict[object, list[str]] = {}
    for chapter in script.chapters:
        outputs = [out for _ in chapter.cells for out in next(cells).get("outputs", [])]
        drawn = [output.data for output in outputs if "image/png" in output.get("data", {})]
        if not (part := chapter.part) or part.when != "class":
            continue
        if chapter in script.names["parts"]:
            row = expected[chapter.path] = []
        row += [block.text for block in chapter.staff if block.kind == "staff"]
        calls += [block.text for block in chapter.staff if block.kind == "call"]
        if drawn and any(block.label == "plot" for block in chapter.staff):
            pictures[drawn[0]["text/plain"]] = drawn[0]["image/png"]
        for answer in part.asked:
            mistakes = [
                (part.number, mistake)
                for source, mistake in answer.mistakes.items()
                if part.task != "fill"
                or (answer.reference and answer.reference.could_be_filled_as(source))
            ]
            likeliest += mistakes[: max(3 // len(part.asked), 1)]
    names = {
        "course": project.course.name,
        "plan": script.layout.name,
        "prompts": script.prompts,
        "expected": expected,
        "pictures": pictures,
        "likeliest": likeliest,
        "calls": calls,
        "markdown": lambda text: Markup(_MARKDOWN.renderInline(text)),
    }
    return render(project.library.sources.texts()["staff.html"], script.names | names)

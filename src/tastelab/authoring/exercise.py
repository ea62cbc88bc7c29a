"""Writes the code cells of one question: a stub for each answer, and the check."""

from dataclasses import dataclass
from typing import Any

from tastelab.activity.cases import Figures
from tastelab.authoring.library import Answer
from tastelab.authoring.minutes import Load, count_words
from tastelab.authoring.plans import Part
from tastelab.checks.figures import read_figures

# After a restart none of our code is loaded, so the cell itself has to say what to do.
CHECK_CELL = """grader.check("{}") if "grader" in globals() else print(
    "After a restart nothing is lost. Run all cells from the top.")"""


@dataclass(frozen=True)
class CellText:
    """One cell. Its text differs in the solution notebook if `solved` is given."""

    is_code: bool
    text: str
    solved: str | None = None


def exercise(part: Part, results: dict[str, Any]) -> tuple[list[CellText], Load]:
    """Return the cells, and what they give a group to read and to type."""
    folder, cells, load = part.folder, [], Load()
    forms = [_forms(answer, part.task == "fill", results) for answer in part.answers]
    # A helper may hold the answer, so a stub comes only with what the stubs themselves use.
    for_stubs, for_solutions = (folder.support("\n".join(str(f[n]) for f in forms)) for n in (0, 1))
    imports = f"{folder.imports}\n\n" if folder.imports else ""
    for index, (answer, (stub, solution, n_lines)) in enumerate(zip(part.answers, forms)):
        if index == 0:
            stub = imports + for_stubs + stub
            solution = imports + for_solutions + solution
        shown = stub if part.asked else solution
        cells.append(CellText(True, shown.rstrip(), solution.rstrip()))
        load += Load(count_words(shown))
        if part.asked:
            load += Load(functions=bool(answer.reference), lines=n_lines)
    if part.asked:
        cells.append(CellText(True, CHECK_CELL.format(part.number)))
    return cells, load


def _forms(answer: Answer, fill: bool, results: dict[str, Any]) -> tuple[str, str, int]:
    """Return an answer's stub, its solution and the number of lines that are to be typed."""
    if reference := answer.reference:
        return reference.stub(fill), reference.solution, len(reference.typed_lines(fill))
    assert isinstance(answer.cases, Figures)
    labels, figures = answer.cases.labels, read_figures(answer.cases.paths, results)

    def cell(values: list[str]) -> str:
        rows = (f'    "{key}": {value},  # {labels[key]}\n' for key, value in zip(labels, values))
        return f"{answer.name} = {{\n{''.join(rows)}}}"

    return cell(["..."] * len(labels)), cell([f"{f:.3f}" for f in figures]), len(labels)

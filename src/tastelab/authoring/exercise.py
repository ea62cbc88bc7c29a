"""Writes the code cells of one question: a stub for each answer, and the check."""

import ast
import symtable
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
    # What else solution.py defines is handed out only if a stub itself uses it.
    used = any(_names(stub) & _defined(folder.support) for stub, _, _ in forms)
    imports = f"{folder.imports}\n\n" if folder.imports else ""
    for index, (answer, (stub, solution, n_lines)) in enumerate(zip(part.answers, forms)):
        if index == 0:
            stub = imports + folder.support * used + stub
            solution = imports + folder.support + solution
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


def _names(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def _defined(code: str) -> set[str]:
    table = symtable.symtable(code, "", "exec")
    return {symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned()}

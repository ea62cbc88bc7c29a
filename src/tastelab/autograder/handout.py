"""Recognises the code that a notebook held when it was handed out."""

from tastelab.autograder.documents import notebook_cells
from tastelab.autograder.statements import split


def fingerprints(notebook_json: bytes) -> set[str]:
    """Return the digests that the build stores as `Outline.own_statements`."""
    code = (cell.text for cell in notebook_cells(notebook_json) if cell.is_code)
    return {statement.digest for text in code for statement in split(0, text)}

"""Recognises the code and the text that a notebook held when it was handed out."""

import hashlib

from tastelab.autograder.documents import notebook_cells
from tastelab.autograder.statements import split

END_WORDS = 6


def fingerprints(notebook_json: bytes) -> set[str]:
    """Return the digests that the build stores as `Outline.own_statements`."""
    digests: set[str] = set()
    for cell in notebook_cells(notebook_json):
        digests |= {s.digest for s in split(0, cell.text)} if cell.is_code else ends(cell.text)
    return digests


def ends(text: str) -> set[str]:
    """Return digests of a text's first and last words, so that it is known after a small edit."""
    words = text.split()
    parts = (" ".join(part) for part in (words[:END_WORDS], words[-END_WORDS:]))
    return {hashlib.sha256(part.encode(errors="replace")).hexdigest()[:10] for part in parts}

"""Works out which section, and which build of it, a notebook was handed out as."""

import base64
import io
import json
import re
import zipfile
from dataclasses import dataclass, field
from typing import Any

from tastelab.autograder.documents import Document
from tastelab.autograder.outline import Outline, Plan
from tastelab.checks.values import decode

MAX_SECTION_BYTES = 8_000_000
_STAMP = re.compile(r"""^SECTION, EDITION = ["']([\w-]+)["'], ["'](\w+)""", re.MULTILINE)


@dataclass
class Origin:
    section: str
    plan: Plan
    flags: list[str] = field(default_factory=list)
    stored: dict[str, Any] | None = None  # The notebook's own results, if its data is not ours.


def find_origin(document: Document, outline: Outline) -> Origin:
    text = "\n".join(cell.text for cell in document.cells)
    if stamp := _STAMP.search(text):
        name, edition = stamp.groups()
        known = outline.sections.get(name)
        if known and known.edition == edition:
            return Origin(name, outline.plan_of(name))
        if figures := _own_figures(document):
            flag = (
                f"From another build of section {name[:32]}, so q7 went by the notebook's own data."
            )
            return Origin(name if known else "", outline.plan_of(name), [flag], figures)
    for name, section in outline.sections.items():
        if f" · Section {name} · " in text or section.service in text:
            return Origin(name, outline.plan_of(name))
    return Origin(
        "",
        outline.plan_of(),
        ["The notebook names no section of this course, so q7 was tried against each."],
    )


def _own_figures(document: Document) -> dict[str, Any] | None:
    """What this notebook showed its group. It could be forged, hence the flag."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(document.packed)))
        member = archive.getinfo("section.json")
        if member.compress_type != zipfile.ZIP_DEFLATED:
            return None
        shipped = json.loads(archive.open(member).read(MAX_SECTION_BYTES))
        return dict(decode(shipped["results"]))
    except Exception:  # Whatever a student's bytes may do to any of those steps.
        return None

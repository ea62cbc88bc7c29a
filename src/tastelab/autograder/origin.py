"""Works out which section, plan and data a notebook was handed out with."""

import base64
import io
import json
import re
import zipfile
from dataclasses import dataclass, field
from typing import Any

from tastelab.autograder.documents import Document, is_set_up
from tastelab.autograder.outline import Outline, Plan
from tastelab.checks.values import decode

MAX_SECTION_BYTES = 8_000_000
FIRST_PLAN = "full"  # The notebooks of 0.1.0 name no plan, and all had this one.
_STAMP = re.compile(r"""^SECTION, EDITION = ["']([\w-]+)["'], ["'](\w+)""", re.MULTILINE)
_PLAN = re.compile(r"""^PLAN = ["']([^"'\n]{1,64})["']""", re.MULTILINE)


@dataclass
class Origin:
    section: str
    plan: Plan
    flags: list[str] = field(default_factory=list)
    # If the notebook's data is not ours: its own results, and its own set-up cell.
    stored: dict[str, Any] | None = None
    set_up: str = ""


def find_origin(document: Document, outline: Outline) -> Origin:
    text = "\n".join(cell.text for cell in document.cells)
    stamp = _STAMP.search(text)
    if not stamp:
        named = (
            n
            for n, s in outline.sections.items()
            if f" · Section {n} · " in text or s.service in text
        )
        section = next(named, "")
        flag = "The notebook names no section of this course, so each section's figures were tried."
        return Origin(section, outline.plan_of(section), [] if section else [flag])

    name, edition = stamp.groups()
    known = outline.sections.get(name)
    plan_name = line[1] if (line := _PLAN.search(text)) else FIRST_PLAN
    origin = Origin(name if known else "", outline.plan_of(name, plan_name))
    present = outline.plan_of(name)
    earning = {name for q in origin.plan.questions if q.points for name in q.answers}
    unset = [q.name for q in present.questions if q.points and not earning.issuperset(q.answers)]
    if origin.plan.name != plan_name:
        origin.flags.append(
            f"The notebook follows the plan “{plan_name}”, which this course does not have. "
            f"It was graded by “{present.name}”."
        )
    elif unset:
        origin.flags.append(
            f"The notebook follows the plan “{plan_name}” and was graded by it. Its section now "
            f"follows “{present.name}”, which also gives points for {', '.join(unset)}."
        )
    if not known or known.edition != edition:
        _use_own_data(origin, document)
        whose = "its own" if origin.stored else "this build's"
        origin.flags.append(
            f"The notebook is from another build of section {name[:32]}, with other data. "
            f"Its figures were checked against {whose}."
        )
    return origin


def _use_own_data(origin: Origin, document: Document) -> None:
    """Go by what this notebook showed its group. That could be forged, hence the flag."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(document.packed)))
        member = archive.getinfo("section.json")
        if member.compress_type == zipfile.ZIP_DEFLATED:
            shipped = json.loads(archive.open(member).read(MAX_SECTION_BYTES))
            origin.stored = dict(decode(shipped["results"]))
            cell = next(cell.text for cell in document.cells if is_set_up(cell.text))
            origin.set_up = cell.replace('_set_up("', f'_set_up("{document.packed.decode()}', 1)
    except Exception:  # Whatever a student's bytes may do to any of those steps.
        return

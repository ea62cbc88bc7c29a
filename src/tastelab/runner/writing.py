"""Reads what a notebook says in words: its section, its group and its written answers."""

import re

from tastelab.runner.documents import Document
from tastelab.runner.outline import Outline
from tastelab.runner.results import Member

PLACEHOLDER = "_Double-click here and write a sentence or two._"
MAX_ANSWER, MAX_MEMBERS, MAX_LINE = 3000, 12, 200
_GROUP = re.compile(
    r'^group[ \t]*=[ \t]*(?:("""|\'\'\')(?P<text>.*?)\1|(?P<literal>\[.*?\]|["\'][^\n]*))',
    re.MULTILINE | re.DOTALL,
)
_EMAIL = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_ID = re.compile(r"[\w-]*\d[\w-]*")
_LABEL = re.compile(r"\W*(?P<kind>Prompt|Answer) (?P<number>\d+)[.:*]+ *(?P<rest>.*)")


def find_section(document: Document, outline: Outline) -> tuple[str, list[str]]:
    """The section, and any reason for staff to doubt it."""
    text = "\n".join(cell.text for cell in document.cells)
    stamp = re.search(r'^SECTION, EDITION = ["\']([\w-]+)["\'], ["\'](\w+)', text, re.MULTILINE)
    if stamp and stamp[1] in outline.sections:
        if stamp[2] == outline.sections[stamp[1]].edition:
            return stamp[1], []
        return stamp[1], [f"The notebook is from another build of {stamp[1]}: check q7 by hand."]
    for name, section in outline.sections.items():
        if f" · Section {name} · " in text or section.service in text:
            return name, []
    return "", ["The notebook names no section of this course, so q7 was tried against each."]


def find_members(document: Document) -> list[Member]:
    lines: list[str] = []
    for cell in document.cells:
        for match in _GROUP.finditer(cell.text if cell.is_code else ""):
            quoted = re.findall(r"""(["'])(.+?)\1""", (match["literal"] or "")[: MAX_LINE * 10])
            typed = match["text"] or "\n".join(text for _, text in quoted)
            lines = lines or [line[:MAX_LINE] for line in re.split(r"[\n;]", typed) if line.strip()]
    members = (member for line in lines[:MAX_MEMBERS] for member in _members(line))
    return list(dict.fromkeys(member for member in members if member != Member()))


def _members(line: str) -> list[Member]:
    """One person, unless the line runs several together with an id or email after each name."""
    people: list[dict[str, str]] = [{}]
    line = re.sub(r"^\s*(?:[-*]|\d\d?[.)])\s+", "", line)
    for piece in re.split(f"({_EMAIL.pattern}|{_ID.pattern})", line):
        kind = "email" if _EMAIL.fullmatch(piece) else "id" if _ID.fullmatch(piece) else "name"
        if kind == "name":
            piece = re.sub(r"(?i)\b(?:student id|sid|id|e-?mail)\b|^\W*and\b", "", piece)
            piece = " ".join(piece.strip(" \t,:<>()[]#-–/|&").split())
        if piece:
            if kind in people[-1]:
                people.append({})
            people[-1][kind] = piece
    return [Member(**person) for person in people]


def find_answers(document: Document, prompts: dict[str, str]) -> dict[str, str]:
    """An answer runs from its prompt or its label to the next heading or code cell."""
    lines: dict[str, list[str]] = {number: [] for number in prompts}
    number = ""
    for cell in document.cells:
        if cell.is_code:
            number = number if not cell.text.strip() else ""
            continue
        for line in cell.text.splitlines():
            if label := _LABEL.match(line):
                number = label["number"]
                line = label["rest"].replace(prompts.get(number, ""), "")
            elif re.match(r"## (q\d|Hand in)|<details><summary>", line):
                number = ""
            if number in lines:
                lines[number].append(line.replace(PLACEHOLDER, "").replace(PLACEHOLDER[1:-1], ""))
    answers = {number: "\n".join(own).strip()[:MAX_ANSWER] for number, own in lines.items()}
    return {number: text for number, text in answers.items() if re.search(r"\w", text)}

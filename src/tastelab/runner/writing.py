"""Reads what a notebook says in words: its group and its written answers."""

import re

from tastelab.runner.documents import MAX_CELL, Document
from tastelab.runner.results import Member

PLACEHOLDER = "_Double-click here and write a sentence or two._"
MAX_ANSWER, MAX_MEMBERS, MAX_LINE = 3000, 12, 200
_GROUP = re.compile(
    r'^group[ \t]*=[ \t]*(?:("""|\'\'\')(?P<text>.{0,2500}?)\1'
    r'|(?P<literal>\[.{0,2500}?\]|["\'][^\n]*))',
    re.MULTILINE | re.DOTALL,
)
_EMAIL = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_ID = re.compile(r"[\w-]*\d[\w-]*")
_LABEL = re.compile(r"\W*(?P<kind>Prompt|Answer) (?P<number>\d+)[.:*]+ *(?P<rest>.*)")


def find_members(document: Document) -> list[Member]:
    lines: list[str] = []
    for cell in document.cells:
        for match in _GROUP.finditer(cell.text[:MAX_CELL] if cell.is_code else ""):
            quoted = re.findall(r"""(["'])(.+?)\1""", (match["literal"] or "")[:2500])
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

"""Reads what a notebook says in words: its group and its written answers."""

import re

from tastelab.runner.documents import MAX_CELL, Document
from tastelab.runner.results import Member

PLACEHOLDER = "_Double-click here and write a sentence or two._"
FORMAT_HINT = "Full Name, student ID or email"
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
    for cell in document.cells:
        text = cell.text[:MAX_CELL].replace(FORMAT_HINT, "") if cell.is_code else ""
        if not (match := _GROUP.search(text)):
            continue
        quoted = re.findall(r"""(["'])(.+?)\1""", (match["literal"] or "")[:2500])
        typed = match["text"] or "\n".join(inner for _, inner in quoted)
        # Names also turn up in a comment, below the quotes, or after a quote that is never closed.
        around = re.sub(r"""^group\s*=|"+|''+""", "", text[:2500], flags=re.MULTILINE)
        strays = [member for member in _read(around) if _is_plausible(member)]
        unclosed = not match["text"] and '"""' in match[0]
        if members := strays if unclosed else _read(typed) or strays:
            return members
    return []


def _is_plausible(member: Member) -> bool:
    """A name with an id or email, as no line of code would give."""
    return bool(re.fullmatch(r"[\w .,'’-]+", member.name) and (member.id or member.email))


def _read(text: str) -> list[Member]:
    lines = [line[:MAX_LINE] for line in re.split(r"[\n;]", text) if line.strip()]
    members = (member for line in lines[:MAX_MEMBERS] for member in _members(line))
    return list(dict.fromkeys(member for member in members if member != Member()))


def _members(line: str) -> list[Member]:
    """One person, unless the line runs several together with an id or email after each name."""
    people: list[dict[str, str]] = [{}]
    line = re.sub(r"^\s*(?:[-*]|\d\d?[.)])\s+", "", line)
    for piece in re.split(f"({_EMAIL.pattern}|{_ID.pattern})", line):
        kind = "email" if _EMAIL.fullmatch(piece) else "id" if _ID.fullmatch(piece) else "name"
        if kind == "name":
            piece = re.sub(r"(?i)\b(?:student id|sid|id|e-?mail)\b|^\W*(?:and\b|name:)", "", piece)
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

"""Reads the group cell. The notebook's hand-in check and the autograder both use it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

FORMAT_HINT = "Full Name, student ID or email"
MAX_TEXT, MAX_MEMBERS, MAX_LINE = 5000, 12, 200
_GROUP = re.compile(
    r'^group[ \t]*=[ \t]*(?:("""|\'\'\')(?P<text>.{0,2500}?)\1'
    r'|(?P<literal>\[.{0,2500}?\]|["\'][^\n]*))',
    re.MULTILINE | re.DOTALL,
)
_EMAIL = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_ID = re.compile(r"[\w-]*\d[\w-]*")


@dataclass(frozen=True)
class Member:
    """One person in the group cell, as typed. Any part may be empty."""

    name: str = ""
    id: str = ""
    email: str = ""


def group_text(code_cells: Iterable[str]) -> str:
    """Return the text of the cells that name the group, one after another."""
    return "\n".join(cell[:MAX_TEXT] for cell in code_cells if _GROUP.search(cell))[:MAX_TEXT]


def read_members(text: str) -> list[Member]:
    """Return the people whom the result of `group_text` names."""
    text = text.replace(FORMAT_HINT, "")
    for match in _GROUP.finditer(text):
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

"""Reads the group cell. The notebook's hand-in check and the autograder both use it.

The cell is often not valid Python, so it is read as text, in three steps: find what was typed,
cut that into names, ids and emails, and put those together as people. A reading that is only
a guess is marked with a doubt.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from .names import (
    id_likeness,
    is_count,
    is_login,
    is_login_of,
    is_name,
    is_one_name,
    is_year,
    n_words,
    pieces,
    same_shape,
)

FORMAT_HINT = "Full Name, student ID or email"
MAX_TEXT, MAX_MEMBERS, MAX_LINE = 5000, 12, 500
_ASSIGNED = r"(?i:group(?:_?members)?)[ \t]*(?::[\w\[\] ]+)?\+?=(?!=)[ \t]*"
# The value starts with a quote, an id, or a name whose quotes were deleted. Other code does not.
_VALUE = r"""[fFrRuU]?["'“‘]|\d{4}|[A-Z][^\W\d_]+[ ,]+[A-Z0-9]|[a-z]+ [a-z]+,? \d{3}"""
_GROUP = re.compile(rf"^ ?{_ASSIGNED}(?=[\\\s\[({{]*(?:{_VALUE}))", re.MULTILINE)
_STATEMENT = re.compile(rf"\s*(?:{_ASSIGNED}|group\.append)(?:[fFrRuU](?=[\"']))?")
_TRIPLE_QUOTE = re.compile(r"""["“”]{3,}|'{3,}""")
_LIST_MARK = re.compile(r"""["“”\[\]{}]|(?<!\w)['‘’]|['‘’](?!\w)""")
_CODE = re.compile(r"\w[(\[]|\w\.\w+\(|^\s*(?:[%!]|(?:import|from|def|for|if)\b)")
_NAME_PART = r"(?:first|given|last|family|sur) ?name *:"
_TWO_PARTS = re.compile(rf"(?i)({_NAME_PART}[^\n:,]+?)[,\s]+{_NAME_PART}")
_BREAK = re.compile(r"[\n;|&]|\\n|\s(?i:and|und|et|with)\s|(?<!\S)w/|(?<!\S)@(?=\w)|\s\+\s")


@dataclass(frozen=True)
class Member:
    """One person in the group cell, as typed. Any part may be empty."""

    name: str = ""
    id: str = ""  # A student number or a login.
    email: str = ""
    doubt: str = ""  # Why this reading may be wrong, as a sentence. Empty if it is sure.

    def __str__(self) -> str:
        key = self.id or self.email
        return f"{self.name} ({key})" if self.name and key else self.name or key


def group_text(code_cells: Iterable[str]) -> str:
    """Return the text of the cells that name the group, one after another."""
    cells = (cell[:MAX_TEXT] for cell in code_cells)
    return "\n".join(cell for cell in cells if _GROUP.search(cell))[:MAX_TEXT]


def read_members(text: str) -> list[Member]:
    """Return the people whom the result of `group_text` names."""
    text = unicodedata.normalize("NFKC", text[:MAX_TEXT]).replace("、", ",")
    text = re.sub(f"{FORMAT_HINT}|{FORMAT_HINT.partition(', ')[2]}|[\r\u200b\ufeff]", "", text)
    typed, around = _typed_and_around(text)
    first, *later = [people for block in typed if (people := _read(block))] or [[]]
    members = list(first)
    for member in (member for people in later for member in people):
        # A scratch cell may use the name `group` for something else, such as a list of genres.
        is_odd = not _has_key(member) and (_has_key(first[0]) or " " not in member.name)
        members.append(_doubted(member, "may not be a person") if is_odd else member)
    members = _unique(members)
    members = [_checked(member, members) for member in members]
    # People also type themselves below the quotes, in a comment or in a variable of their own.
    for line in around:
        for member in _read(line):
            if _has_key(member) and is_name(member.name, strict=True) and not is_year(member.id):
                was_removed = line.lstrip().startswith("#") and first
                members.append(_doubted(member, "is in a comment") if was_removed else member)
    members = _unique(members)
    if len(members) > MAX_MEMBERS:
        members[MAX_MEMBERS:] = [_doubted(members[MAX_MEMBERS], "and the rest are too many")]
    return [
        replace(one, doubt=one.doubt.replace(f"“{one}”", f"“{as_typed(text, one)}”"))
        for one in members
    ]


def as_typed(text: str, member: Member) -> str:
    """Return the part of a line that a member was read from, for a message to quote."""
    if str(member) in text:
        return str(member)
    words = re.findall(r"\w+", f"{member.name} {member.id} {member.email}")
    found = []
    for line in text[:MAX_TEXT].splitlines() if words else ():
        places = [re.search(rf"(?<!\w){word}(?!\w)", line) for word in words]
        if all(places):
            ends = [end for place in places if place for end in place.span()]
            start, end = min(ends), max(ends)
            found.append(line[start : end + line.startswith((")", ">"), end)])
    return min(found, key=len, default=str(member))


def doubts(text: str) -> list[str]:
    """Return a sentence for each part of the group cell that may have been misread."""
    return [member.doubt for member in read_members(text) if member.doubt]


def _typed_and_around(text: str) -> tuple[list[str], list[str]]:
    """Return the text that each statement gives to `group`, and the cell's other lines."""
    typed, around = [""], []
    quoted, listed = not _GROUP.search(text), False
    for line in (line[:MAX_LINE] for line in text.split("\n")):
        if start := _STATEMENT.match(line):
            line, quoted = line[start.end() :], False
            typed.append("")
        is_value = bool(start) or listed or bool(re.match(r"""\s*["'“]""", line))
        for n, part in enumerate(_TRIPLE_QUOTE.split(line)):
            quoted ^= n > 0
            if quoted:
                typed[-1] += f"{part}\n"
                continue
            code, mark, comment = re.split(r"(#(?!\d)|$)", part, maxsplit=1)
            if is_value:
                typed[-1] += _LIST_MARK.sub("\n", re.sub(r"\.\w+\(.*", "", code)) + "\n"
                listed = bool(re.search(r"[\[({,\\]\s*$", code)) or (listed and not code.strip())
            elif "=" in code or _CODE.search(code):
                around += re.findall(r"""^\w+ *= *["'](.+)["']""", code)
            elif is_name(code.strip(), strict=True):
                typed[-1] += f"{code}\n"
            else:
                around.append(code)
            around.append(mark + comment)
    return typed, around


def _read(text: str) -> list[Member]:
    """Return the people in some typed text. A person's parts may be spread over several lines."""
    labels = [word.casefold() for word in re.findall(r"([^\W\d_]+)\.? ?:", text)]
    repeated = {label for label in labels if labels.count(label) > 1}
    people: list[Member] = []
    for line in _BREAK.split(_TWO_PARTS.sub(r"\1 ", text)):
        for member in _people_in(list(pieces(line, repeated))):
            if re.fullmatch(r"(?i)\W*(group|team) *:[^,\d@]*", line):
                people.append(_doubted(member, "may be the group's name"))
            elif not _join(people, member, is_labelled=":" in line):
                people.append(member)
    return _paired_in_order(people)


def _paired_in_order(people: list[Member]) -> list[Member]:
    """Pair a list of names with the list of keys after it, as in "A, B" and then "1, 2"."""
    names = [person.name for person in people if person.name]
    keyed = [person for person in people if _has_key(person)]
    if len(names) == len(keyed) > 1 and not any(map(_has_key, people[: len(names) - 1])):
        return [Member(name, key.id, key.email) for name, key in zip(names, keyed)]
    return people


def _people_in(found: list[tuple[str, str]]) -> Iterator[Member]:
    """Put the pieces of one line together. A second name, id or email starts the next person."""
    person = Member()
    for kind, piece in found:
        if kind == "name" and not person.id and is_login(piece, person.name):
            kind = "id"
        if not getattr(person, kind):
            person = replace(person, **{kind: piece})
        elif kind == "name" and not _has_key(person) and is_login_of(person.name, piece):
            person = Member(piece, person.name)  # The login came first.
        elif kind == "name" and not _has_key(person) and is_one_name(person.name, piece):
            person = replace(person, name=f"{person.name}, {piece}")
        elif kind == "id" and person.name and not same_shape(person.id, piece):
            # It is a login, a section or a year. The first long number is the id.
            person = replace(person, id=max(person.id, piece, key=id_likeness))
        elif kind != "name" or not is_login(piece, person.name):
            yield _finished(person, found)
            person = Member(**{kind: piece})
    if person != Member():
        yield _finished(person, found)


def _finished(person: Member, line: list[tuple[str, str]]) -> Member:
    """Doubt a name or an id that has no partner, on a line where others have one."""
    has_both = {"name"} < {kind for kind, _ in line}
    if has_both and not (person.name and _has_key(person)):
        return _doubted(person, "may be a person, or part of the same line's other person")
    return person


def _join(people: list[Member], member: Member, is_labelled: bool) -> bool:
    """Add a name or a key from another line to the person that it completes, if there is one."""
    if not people or member.doubt:
        return False
    last = people[-1]
    if not _has_key(member) and is_login(member.name, last.name):
        people[-1] = replace(last, id=last.id or member.name)
    elif not _has_key(member) and not last.name and not is_count(last.id):
        people[-1] = replace(last, name=member.name)
    elif member.name or not last.name:
        return False
    elif not _has_key(last):
        people[-1] = replace(member, name=last.name)
    elif not member.id and not last.email and (is_labelled or _fits(member.email, last)):
        people[-1] = replace(last, email=member.email)
    elif not member.email and is_labelled and not same_shape(last.id, member.id):
        people[-1] = replace(last, id=max(last.id, member.id, key=id_likeness))
    else:
        return False
    return True


def _checked(member: Member, group: list[Member]) -> Member:
    """Doubt a name that may be a remark, a team's name or two people."""
    others = [other for other in group if other is not member]
    if member.doubt:
        return member
    if is_count(member.id) and " " not in member.name and any(" " in one.name for one in others):
        return _doubted(member, "may not be a person")
    if not member.name:
        return member
    if _has_key(member):
        return member if is_name(member.name) else _doubted(member, "holds more than a name")
    n_keyed = sum(_has_key(one) and not is_count(one.id) for one in others)
    is_title = member is group[0] and n_keyed == len(others) > 1
    is_one_word = member.name.isascii() and " " not in member.name
    if not is_name(member.name) or is_title or (n_keyed and is_one_word):
        return _doubted(member, "may not be a person's name")
    if n_words(member.name) > 3 and not others:
        return _doubted(member, "may be more than one person")
    return member


def _unique(members: Iterable[Member]) -> list[Member]:
    """Keep each person once, since a cell that was copied or run again repeats them."""
    found: dict[str, Member] = {}
    for member in members:
        found.setdefault(str(member).casefold(), member)
    named = {member.name.casefold() for member in found.values() if _has_key(member)}
    return [member for key, member in found.items() if key not in named]


def _fits(email: str, person: Member) -> bool:
    start = email.partition("@")[0].lower()
    return start == person.id.lower() or is_login(re.sub(r"\d", "", start), person.name.lower())


def _has_key(member: Member) -> bool:
    return bool(member.id or member.email)


def _doubted(member: Member, why: str) -> Member:
    return replace(member, doubt=f"In the group cell, “{member}” {why}.")

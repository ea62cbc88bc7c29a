"""Finds the roster's names, ids and emails in what a group typed, however it is laid out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tastelab.autograder.results import Result
from tastelab.checks.group import FORMAT_HINT, Member
from tastelab.checks.names import EMAIL
from tastelab.gradebook.people import Directory, Person, Student, plain

MAX_WORDS = 8  # In one name or id.
MIN_ID = 3  # Shorter numbers count groups and lines.
_WORD = re.compile(rf"{EMAIL}|(?:[^\W_]|['’\u0300-\u036f])+")


@dataclass(frozen=True)
class Mention:
    """A piece of text, as a name, an id or an email, with the students whom it fits."""

    member: Member
    students: list[Student]


def mentions(text: str, roster: Directory) -> Iterator[Mention]:
    """Yield the text from left to right, as the longest runs of words that fit someone.

    A word that fits nobody comes as a name with no students.
    """
    words = [word.strip("'’") for word in _WORD.findall(text)]
    while words:
        for n in range(min(MAX_WORDS, len(words)), 0, -1):
            if (mention := _mention(words[:n], roster)).students:
                break
        yield mention
        del words[:n]


def _mention(words: list[str], roster: Directory) -> Mention:
    text, letters = " ".join(words), "".join(words)
    if "@" in text:
        return Mention(Member(email=text), roster.by_key(Person(email=text)))
    if students := roster.by_spelling(plain(letters)):
        return Mention(Member(text), students)
    if re.search(r"\d", letters) and len(letters) >= MIN_ID:
        return Mention(Member(id=text), roster.by_key(Person(id=letters)))
    return Mention(Member(text), [])


def members_of(result: Result, roster: Directory) -> list[Member]:
    """Return the group cell's members, corrected by what the roster finds in the cell."""
    if not roster.students:
        return result.members
    members = []
    for member in _unswapped(_joined(result.members, roster), roster):
        is_listed = not (member.id or member.email) and roster.by_name(Person(member.name))
        members += [Member(member.name)] if is_listed else _split(member, roster)
    return members + list(_overlooked(result.group, members, roster))


def person_of(member: Member) -> Person:
    return Person(member.name, member.id, member.email)


def _joined(members: list[Member], roster: Directory) -> list[Member]:
    """Put back together a name such as "Garcia Lopez, Maria Jose", which looks like two."""
    joined: list[Member] = []
    for member in members:
        before = joined[-1] if joined else Member()
        name = f"{before.name}, {member.name}"
        is_half = before.name and member.name and not (before.id or before.email)
        if is_half and roster.by_name(Person(name)):
            joined[-1] = replace(member, name=name, doubt="")
            continue
        if is_half and " " not in before.name and " " in member.name:
            shared = f"{before.name} {member.name.split()[-1]}"  # As in "Ada and Ben Doe".
            if roster.by_name(Person(shared)) and not roster.by_name(Person(before.name)):
                joined[-1] = Member(shared)
        joined.append(member)
    return joined


def _unswapped(members: list[Member], roster: Directory) -> list[Member]:
    """Drop the ids if they are those of the very students who are named, in another order."""
    keyed = [member for member in members if member.id]
    by_id = [roster.by_key(Person(id=member.id)) for member in keyed]
    by_name = [roster.by_name(Person(member.name)) for member in keyed]
    if by_id == by_name or any(len(found) != 1 for found in by_id + by_name):
        return members
    is_swap = {found[0] for found in by_id} == {found[0] for found in by_name}
    return [replace(member, id="") for member in members] if is_swap else members


def _split(member: Member, roster: Directory) -> list[Member]:
    """Separate the students whose names or ids were run together."""
    person = person_of(member)
    if member.name.islower() and " " not in member.name and not roster.by_word(person):
        logins = roster.by_key(Person(login=member.name))
        if logins and logins != roster.by_key(person):
            own_keys = [Member("", member.id, member.email)] if person.keys else []
            return [Member(id=member.name), *own_keys]
    if roster.by_name(person):
        return [member]
    if not person.keys and (apart := _apart(member.name, roster)):
        return apart
    names, ids = (list(mentions(text, roster)) for text in (member.name, member.id))
    if all(sum(bool(mention.students) for mention in found) < 2 for found in (names, ids)):
        return [member]
    keys = ids + list(mentions(member.email, roster))
    parts = []
    for name in (name for name in names if name.students):
        own = [key for key in keys if set(key.students) & set(name.students)][:1]
        parts.append(replace(own[0].member, name=name.member.name) if own else name.member)
        keys = [key for key in keys if key not in own]
    # Beside a name, an id that is not that person's is more likely a typo than one more member.
    parts += [_doubted(key.member) if names else key.member for key in keys if key.students]
    rest = " ".join(name.member.name for name in names if not name.students)
    return parts if rest in ("", "and") else [*parts, _doubted(Member(rest))]


def _apart(name: str, roster: Directory) -> list[Member]:
    """Return the two students in what looks like one name: two logins, or two first names."""
    words = name.replace(",", " ").split()
    if len(words) < 2 or roster.by_similar_name(Person(name)):
        return []
    are_logins = name.islower() and all(roster.by_key(Person(login=word)) for word in words)
    if are_logins and not roster.by_word(Person(name)):
        return [Member(id=word) for word in words]
    if len(words) == 2 and "," in name and all(_is_first_name(word, roster) for word in words):
        return [Member(word) for word in words]
    return []


def _is_first_name(word: str, roster: Directory) -> bool:
    return any(one.person.words[0] == plain(word) for one in roster.by_word(Person(word)))


def _overlooked(cell: str, members: list[Member], roster: Directory) -> Iterator[Member]:
    """Yield the students who are in the cell, but in none of the members that were read."""
    read = plain(" ".join(f"{member.name} {member.id} {member.email}" for member in members))
    words = {"group", *_WORD.findall(read)}

    def is_new(text: str) -> bool:
        return not words.issuperset(_WORD.findall(plain(text)))

    lines = list(filter(is_new, cell.replace(FORMAT_HINT, "").splitlines()))
    people = map(person_of, members) if lines else ()
    known = {student for one in people for student in roster.by_key(one) + roster.by_name(one)}
    for line in lines:
        for mention in mentions(line, roster):
            if (
                mention.students
                and known.isdisjoint(mention.students)
                and is_new(str(mention.member))
            ):
                known.update(mention.students)
                doubt = f"The group cell's line “{line.strip()}” may not name a member."
                yield replace(mention.member, doubt=doubt)


def _doubted(member: Member) -> Member:
    return replace(member, doubt=f"The group cell mentions “{member}”, but not as a member.")

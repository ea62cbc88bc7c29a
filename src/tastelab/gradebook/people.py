"""A person as some source describes them, and how two descriptions compare."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property

ACCOUNTS = ("canvas_id", "moodle_id")  # Set by a platform, so never mistyped.
KEYS = (*ACCOUNTS, "id", "email")
# Accents and apostrophes go. So do the strokes that Unicode does not count as accents.
_PLAIN = str.maketrans("øłđðı", "olddi", "'’ʼ`" + "".join(map(chr, range(0x300, 0x370))))


@dataclass(frozen=True)
class Person:
    """Any part may be empty."""

    name: str = ""
    id: str = ""
    email: str = ""
    section: str = ""
    login: str = ""
    canvas_id: str = ""
    moodle_id: str = ""

    def __str__(self) -> str:
        key = self.id or self.email or self.canvas_id
        return f"{self.name} ({key})" if self.name and key else self.name or key

    @cached_property
    def words(self) -> list[str]:
        """The name without case or accents, with "Last, First" turned round."""
        name = unicodedata.normalize("NFKD", self.name).casefold().translate(_PLAIN)
        last, _, first = name.partition(",")
        return re.findall(r'[^\s,._()"‐–-]+', f"{first} {last}")

    @cached_property
    def spellings(self) -> set[str]:
        """The name run together, starting from each word, as in Canvas's "lastfirst"."""
        return {"".join(self.words[n:] + self.words[:n]) for n in range(len(self.words))}

    @cached_property
    def keys(self) -> dict[str, str]:
        """What identifies them, in a form to compare."""
        keys = {kind: getattr(self, kind).casefold() for kind in KEYS}
        keys["id"] = _id_key(self.id)
        return {kind: key for kind, key in keys.items() if key}

    def shares_key(self, other: "Person") -> bool:
        return bool(self.keys.items() & other.keys.items())

    def differs(self, other: "Person", kinds: Iterable[str] = KEYS) -> bool:
        """Whether both have one of these keys, and not the same."""
        mine, theirs = self.keys, other.keys
        return any(mine[kind] != theirs[kind] for kind in kinds if kind in mine and kind in theirs)

    def same_name(self, other: "Person") -> bool:
        return bool(self.spellings & other.spellings)

    def similar_name(self, other: "Person") -> bool:
        """Whether the names are the same, but for words that one of them leaves out."""
        short, long = sorted((set(self.words), set(other.words)), key=len)
        return self.same_name(other) or (bool(short) and short <= long)

    def unlike_name(self, other: "Person") -> bool:
        """Whether both have a name, with no word in common."""
        common = self.same_name(other) or set(self.words) & set(other.words)
        return bool(self.words and other.words and not common)

    def filled_from(self, other: "Person") -> "Person":
        parts = {f.name: getattr(self, f.name) or getattr(other, f.name) for f in fields(self)}
        if len(self.words) == 1 and self.same_name(other):
            parts["name"] = other.name  # It may have the spaces that Canvas dropped.
        return Person(**parts)


def _id_key(text: str) -> str:
    """Without leading zeros, since a spreadsheet may have dropped the roster's."""
    return re.sub(r"[\s-]", "", text).casefold().lstrip("0")


@dataclass(eq=False)
class Student:
    """One row of the gradebook."""

    person: Person
    flags: list[str] = field(default_factory=list)
    may_have: float = 0  # The best score of any work that could be theirs or a namesake's.


class Directory:
    """Students, to be looked up by key or by name. Each look-up gives all who fit."""

    def __init__(self, people: Iterable[Person] = ()) -> None:
        self.students: list[Student] = []
        self._index: defaultdict[tuple[str, str], dict[Student, None]] = defaultdict(dict)
        for person in people:
            self.add(person)

    def add(self, person: Person) -> Student:
        self.students.append(student := Student(person))
        self._enter(student)
        return student

    def learn(self, student: Student, person: Person) -> None:
        student.person = student.person.filled_from(person)
        self._enter(student)

    def _enter(self, student: Student) -> None:
        person = student.person
        entries = [*person.keys.items(), ("id", _id_key(person.login))]
        entries += [("name", spelling) for spelling in person.spellings]
        for entry in entries + [("word", word) for word in person.words]:
            self._index[entry][student] = None

    def by_key(self, person: Person) -> list[Student]:
        found: dict[Student, None] = {}
        for kind, key in person.keys.items():
            hits = self._index[kind, key]
            if hits and kind in ACCOUNTS:
                return list(hits)
            exact = [hit for hit in hits if getattr(hit.person, kind) == getattr(person, kind)]
            found |= dict.fromkeys(exact or hits)
        return _possible(found, person)

    def by_name(self, person: Person) -> list[Student]:
        hits = (self._index["name", spelling] for spelling in sorted(person.spellings))
        return _possible({student: None for students in hits for student in students}, person)

    def by_similar_name(self, person: Person) -> list[Student]:
        """For a middle name or a second surname that only one side gives."""
        if len(person.words) < 2:
            return []
        few, many = sorted((self._index["word", person.words[n]] for n in (0, -1)), key=len)
        return _possible((s for s in few if s in many and s.person.similar_name(person)), person)


def _possible(students: Iterable[Student], person: Person) -> list[Student]:
    return [student for student in students if not student.person.differs(person, ACCOUNTS)]

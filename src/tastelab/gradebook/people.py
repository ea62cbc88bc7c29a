"""A person as some source describes them, and how two descriptions compare."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property

ACCOUNTS = ("canvas_id", "moodle_id", "brightspace_id")  # A platform sets them, so none has a typo.
KEYS = (*ACCOUNTS, "id", "email", "login")
COMMON_WORD = 100  # A word in more names than this tells nobody apart, and is slow to follow up.
# Accents and apostrophes are removed, as are the strokes that Unicode does not count as accents.
_PLAIN = str.maketrans("øłđðı", "olddi", "'’ʼ`" + "".join(map(chr, range(0x300, 0x370))))
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})


def plain(text: str) -> str:
    """Return the text in lower case, without accents or apostrophes."""
    return unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)


@dataclass(frozen=True)
class Person:
    """What one source says of someone. Any part may be empty."""

    name: str = ""
    id: str = ""
    email: str = ""
    section: str = ""
    login: str = ""
    canvas_id: str = ""
    moodle_id: str = ""
    brightspace_id: str = ""

    def __str__(self) -> str:
        key = self.id or self.email or self.login or self.canvas_id
        return f"{self.name} ({key})" if self.name and key else self.name or key

    @cached_property
    def words(self) -> list[str]:
        """The words of the name in plain form, with "Last, First" turned round."""
        last, _, first = plain(self.name).partition(",")
        return re.findall(r'[^\s,._()"“”‐–-]+', f"{first} {last}")

    @cached_property
    def spellings(self) -> set[str]:
        """The name run together, starting from each word, as in Canvas's "lastfirst".

        An umlaut may also be spelt out, as in "Mueller".
        """
        forms = [self.words]
        if (spelt_out := self.name.translate(_UMLAUTS)) != self.name:
            forms.append(Person(spelt_out).words)
        return {"".join(words[n:] + words[:n]) for words in forms for n in range(len(words))}

    @cached_property
    def keys(self) -> dict[str, str]:
        """What identifies them, by kind, in a form that can be compared."""
        keys = {kind: getattr(self, kind).casefold() for kind in KEYS}
        keys["id"], keys["login"] = _id_key(self.id), _id_key(self.login.partition("@")[0])
        return {kind: key for kind, key in keys.items() if key}

    @cached_property
    def handles(self) -> set[str]:
        """What they may give as their id: the id itself, a login, or the start of an email."""
        texts = (self.id, self.login, self.email)
        return {_id_key(text.partition("@")[0]) for text in texts} - {""}

    def is_called(self, text: str) -> bool:
        """Return whether staff mean this person by an id, an email or their row's description."""
        return text == str(self) or self.shares_key(
            Person(email=text) if "@" in text else Person(id=text)
        )

    def shares_key(self, other: "Person") -> bool:
        """Return whether both have the same id, email, login or account."""
        return bool(self.keys.items() & other.keys.items()) or any(
            one.keys.get(kind) in two.handles
            for one, two in ((self, other), (other, self))
            for kind in ("id", "login")
        )

    def differs(self, other: "Person", kinds: Iterable[str] = KEYS) -> bool:
        """Return whether both have a key of one of these kinds, and the two are not the same."""
        mine, theirs = self.keys, other.keys
        both = [kind for kind in kinds if kind in mine and kind in theirs]
        if "id" in both and (
            mine["id"].isalpha() != theirs["id"].isalpha()  # A login was typed in place of an id.
            or mine["id"] in other.handles
            or theirs["id"] in self.handles
        ):
            both.remove("id")
        return any(mine[kind] != theirs[kind] for kind in both)

    def same_name(self, other: "Person") -> bool:
        return bool(self.spellings & other.spellings)

    def similar_name(self, other: "Person") -> bool:
        """Return whether the names are the same, apart from words that one of them leaves out."""
        short, long = sorted((set(self.words), set(other.words)), key=len)
        return self.same_name(other) or (bool(short) and short <= long)

    def unlike_name(self, other: "Person") -> bool:
        """Return whether both have a name, and initials or typos cannot explain the difference."""
        if not (self.words and other.words) or self.similar_name(other):
            return False
        short, long = sorted((self.words, other.words), key=len)
        unused = list(long)
        for word in sorted(short, key=len, reverse=True):
            if not (alike := [one for one in unused if is_alike(word, one)]):
                return True
            unused.remove(word if word in alike else alike[0])
        return False

    def contradicts(self, other: "Person") -> bool:
        """Return whether the names are unlike, and are not one surname with two first names."""
        return self.unlike_name(other) and self.words[-1] != other.words[-1]

    def filled_from(self, other: "Person") -> "Person":
        """Return this person with their empty parts taken from the other."""
        parts = {f.name: getattr(self, f.name) or getattr(other, f.name) for f in fields(self)}
        if len(self.words) == 1 and self.same_name(other):
            parts["name"] = other.name  # It may have the spaces that Canvas dropped.
        return Person(**parts)


def is_alike(one: str, two: str) -> bool:
    """Return whether one word starts the other, or differs from it by about a letter in five."""
    is_short_form = one.startswith(two) or two.startswith(one)
    return is_short_form or SequenceMatcher(None, one, two).ratio() >= 0.8


def _id_key(text: str) -> str:
    """Return an id without punctuation, and without the leading zeros that spreadsheets drop."""
    return re.sub(r"[\W_]", "", text).casefold().lstrip("0")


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
        """Fill the student's empty parts from another description of them."""
        student.person = student.person.filled_from(person)
        self._enter(student)

    def _enter(self, student: Student) -> None:
        person = student.person
        entries = [*person.keys.items(), *(("handle", handle) for handle in person.handles)]
        entries += [("name", spelling) for spelling in person.spellings]
        entries += [("start", spelling[:2]) for spelling in person.spellings]
        for entry in entries + [("word", word) for word in person.words]:
            self._index[entry][student] = None

    def _get(self, kind: str, key: str) -> list[Student]:
        return list(self._index.get((kind, key), ()))

    def by_key(self, person: Person) -> list[Student]:
        found: dict[Student, None] = {}
        for kind, key in person.keys.items():
            hits = self._get(kind, key)
            if hits and kind in ACCOUNTS:
                return hits
            if not hits and kind in ("id", "login"):
                hits = self._get("handle", key)
            exact = [hit for hit in hits if getattr(hit.person, kind) == getattr(person, kind)]
            found |= dict.fromkeys(exact or hits)
        return _possible(found, person)

    def by_name(self, person: Person) -> list[Student]:
        hits = (self._get("name", spelling) for spelling in sorted(person.spellings))
        return _possible({student: None for students in hits for student in students}, person)

    def by_spelling(self, letters: str) -> list[Student]:
        """Return the students whose plain name, run together, is these letters."""
        return self._get("name", letters)

    def by_word(self, person: Person) -> list[Student]:
        """Return the students whose name shares an uncommon word with this person's."""
        everyone = (self._get("word", word) for word in person.words)
        hits = (students for students in everyone if len(students) <= COMMON_WORD)
        return _possible({student: None for students in hits for student in students}, person)

    def by_similar_name(self, person: Person) -> list[Student]:
        """Return those who match apart from a middle name or a second surname."""
        if len(person.words) < 2:
            return []
        return [
            student
            for student in self.by_word(person)
            if len(student.person.words) > 1 and student.person.similar_name(person)
        ]

    def by_initials(self, person: Person) -> list[Student]:
        """Return whom "J. Doe" or "Jane D." fits, if nobody else has the word that is in full."""
        full = [word for word in person.words if len(word) > 1]
        if len(full) != 1 or len(person.words) < 2:
            return []
        bearers = self._get("word", full[0])
        return [one for one in bearers if len(bearers) == 1 and not one.person.unlike_name(person)]

    def likely(self, person: Person) -> list[Student]:
        """Return whom a name that is on no list may mean: by a short form, a typo or a surname."""
        sharing = self.by_word(person)
        if near := [one for one in sharing if not one.person.unlike_name(person)]:
            return near
        for spelling in sorted(person.spellings):
            alike = self._get("start", spelling[:2])[:COMMON_WORD]
            options = {s for one in alike for s in one.person.spellings if s[:2] == spelling[:2]}
            for close in get_close_matches(spelling, options, cutoff=0.8):
                near += self.by_spelling(close)
        if not (near or person.id or person.email):
            near = [one for one in sharing if set(one.person.words[1:]) & set(person.words)]
        return _possible(dict.fromkeys(near), person)


def _possible(students: Iterable[Student], person: Person) -> list[Student]:
    """Leave out those with another Canvas id. Moodle's numbers change with each assignment."""
    return [student for student in students if not student.person.differs(person, ["canvas_id"])]

"""Lists everyone who gets a row, and finds them by what decisions.csv calls them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tastelab.checks.group import doubts
from tastelab.gradebook.claims import MAX_LISTED
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.identity import Claim, Ruling, hint, identify
from tastelab.gradebook.people import Directory, Person
from tastelab.gradebook.roster import sections_in
from tastelab.gradebook.rows import Registrant


class Register:
    def __init__(
        self,
        submissions: list[Submission],
        people: list[Person],
        sections: Iterable[str],
        rulings: Sequence[Ruling] = (),
    ) -> None:
        roster = Directory(people)
        listed, order = set(roster.students), {one: n for n, one in enumerate(submissions)}
        # The sections of this course that each of the roster's own wordings names.
        self.enrolled = {text: sections_in(text, sections) for text in {p.section for p in people}}
        self.groups: dict[Submission, list[Registrant]] = {one: [] for one in submissions}
        self.registrants: list[Registrant] = []
        for student, claims in identify(submissions, roster, rulings).items():
            own = sorted({claim.submission for claim in claims}, key=order.__getitem__)
            enrolled = self.enrolled.get(student.person.section, [])
            section = enrolled[0] if len(enrolled) == 1 else ""
            flags, may_have = list(student.flags), student.may_have
            self._add(
                Registrant(student.person, own, claims, student in listed, section, flags, may_have)
            )
        self.registrants.sort(key=lambda s: (s.person.words[-1:], s.person.words, str(s.person)))
        for submission in [one for one, group in self.groups.items() if not group]:
            likely = [student.person for student in hint(submission, roster)]
            suggests = f" The file's name suggests {likely[0]}." if len(likely) == 1 else ""
            flags = [f"Nobody is named.{suggests}", *doubts(submission.result.group)]
            self._add(
                Registrant(Person(), [submission], flags=flags, suggested=likely[:MAX_LISTED])
            )

        self._named: defaultdict[str, list[Registrant]] = defaultdict(list)
        self._placed = {one.key: group for one, group in self.groups.items()}
        for registrant in self.registrants:
            names = _names(registrant.person)
            for name in {*names, *map(_loose, names)}:
                self._named[name].append(registrant)
            self._placed |= {_place(claim): [registrant] for claim in registrant.claims}
        for registrant in self.registrants:
            registrant.ref = self._ref(registrant, has_roster=bool(people))

    def _ref(self, registrant: Registrant, has_roster: bool) -> str:
        """Someone who is not on the roster goes by their place in a submission.

        Then what staff decide follows the work when they later say who it is.
        """
        places = [*map(_place, registrant.claims), *(one.key for one in registrant.submissions)]
        names = _names(registrant.person) if registrant.on_roster or not has_roster else []
        unique = (name for name in names if self._fitting(name) == [registrant])
        return next(unique, "") or (places + names)[0]

    def _add(self, registrant: Registrant) -> None:
        self.registrants.append(registrant)
        for submission in registrant.submissions:
            self.groups[submission].append(registrant)

    def _fitting(self, text: str) -> list[Registrant]:
        """Someone who typed a classmate's id has a row too, but the id means the classmate."""
        found = self._named.get(text) or self._named.get(_loose(text), [])
        return [registrant for registrant in found if registrant.on_roster] or found

    def find(self, text: str) -> list[Registrant]:
        """Return the student with this id, email or name, or the group of this submission.

        Raises ValueError if it fits several students.
        """
        if len(found := self._fitting(text)) > 1:
            people = " and ".join(str(registrant.person) for registrant in found[:3])
            refs = " or ".join(f"“{registrant.ref}”" for registrant in found[:3])
            raise ValueError(f"“{text}” fits {people}; write {refs}")
        return found or self._placed.get(text, [])


def _names(person: Person) -> list[str]:
    """Return what a student may be called, with the most usual first."""
    names = [person.id, person.email, person.login, str(person), person.name]
    if person.section and not person.keys:
        names.append(f"{person} in {person.section}")
    return [" ".join(name.split()) for name in names if name.strip()]


def _place(claim: Claim) -> str:
    return " ".join(f"{claim.label} in {claim.submission.key}".split())


@lru_cache(maxsize=2**15)
def _loose(text: str) -> str:
    """Return the text without what a spreadsheet or a typist changes: case, spaces and zeros."""
    return "~" + re.sub(r"^0+|\.0$", "", re.sub(r"[\s'=\"-]", "", text)).casefold()

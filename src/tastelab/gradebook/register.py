"""Lists everyone who gets a row, and finds them by what decisions.csv calls them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from tastelab.gradebook.exports import Submission
from tastelab.gradebook.identity import Ruling, hint, identify
from tastelab.gradebook.people import Directory, Person
from tastelab.gradebook.roster import sections_in
from tastelab.gradebook.rows import Standing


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
        self.groups: dict[Submission, list[Standing]] = {one: [] for one in submissions}
        self.standings: list[Standing] = []
        for student, claims in identify(submissions, roster, rulings).items():
            own = sorted({claim.submission for claim in claims}, key=order.__getitem__)
            enrolled = self.enrolled.get(student.person.section, [])
            section = enrolled[0] if len(enrolled) == 1 else ""
            flags, may_have = list(student.flags), student.may_have
            self._add(
                Standing(student.person, own, claims, student in listed, section, flags, may_have)
            )
        self.standings.sort(key=lambda s: (s.person.words[-1:], s.person.words, str(s.person)))
        for submission in [one for one, group in self.groups.items() if not group]:
            likely = hint(submission, roster)
            suggests = f" The file's name suggests {likely[0].person}." if len(likely) == 1 else ""
            self._add(Standing(Person(), [submission], flags=[f"Nobody is named.{suggests}"]))

        self._named: defaultdict[str, list[Standing]] = defaultdict(list)
        for standing in self.standings:
            for name in {*_names(standing), *map(_loose, _names(standing))}:
                self._named[name].append(standing)
        self._by_key = {one.key: group for one, group in self.groups.items()}
        for standing in self.standings:
            names = _names(standing)
            standing.ref = next((n for n in names if self._fitting(n) == [standing]), names[-1])

    def _add(self, standing: Standing) -> None:
        self.standings.append(standing)
        for submission in standing.submissions:
            self.groups[submission].append(standing)

    def _fitting(self, text: str) -> list[Standing]:
        """Someone who typed a classmate's id has a row too, but the id means the classmate."""
        found = self._named.get(text) or self._named.get(_loose(text), [])
        return [standing for standing in found if standing.on_roster] or found

    def find(self, text: str) -> list[Standing]:
        """Return the student with this id, email or name, or the group of this submission.

        Raises ValueError if it fits several students.
        """
        if len(found := self._fitting(text)) > 1:
            people = " and ".join(str(standing.person) for standing in found[:3])
            refs = " or ".join(f"“{standing.ref}”" for standing in found[:3])
            raise ValueError(f"“{text}” fits {people}; write {refs}")
        return found or self._by_key.get(text, [])


def _names(standing: Standing) -> list[str]:
    """Return what a student may be called, the most usual first. The last fits nobody else."""
    person = standing.person
    names = [person.id, person.email, person.login, str(person), person.name]
    if standing.submissions and not standing.on_roster:
        key = standing.submissions[0].key
        names.append(f"{person} in {key}" if str(person) else key)
    names += [f"{person} in {person.section}"] * (standing.on_roster and not person.keys)
    return [" ".join(name.split()) for name in names if name.strip()] or ["?"]


def _loose(text: str) -> str:
    """Return the text without what a spreadsheet or a typist changes: case, spaces and zeros."""
    return "~" + re.sub(r"^0+|\.0$", "", re.sub(r"[\s'=\"-]", "", text)).casefold()

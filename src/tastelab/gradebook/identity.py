"""Works out which students each submission belongs to. It never chooses between two."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from tastelab.gradebook.exports import Submission
from tastelab.gradebook.people import ACCOUNTS, Directory, Person, Student

MAX_LISTED = 5


@dataclass
class Claim:
    """That one person worked on one submission."""

    submission: Submission
    person: Person
    uploaded: bool = False  # The platform says so.
    typed: bool = True  # The group cell says so.
    student: Student | None = None
    by_key: bool = False
    doubt: str = ""
    candidates: list[Student] = field(default_factory=list)  # On the roster, if it is undecided.


def identify(submissions: list[Submission], roster: Directory) -> dict[Student, list[Claim]]:
    """Every student with their claims: all of the roster, then anyone else."""
    claims = [claim for submission in submissions for claim in _claims(submission, roster)]
    for student, own in _by_student(claims).items():
        _withdraw_contested(student, own)

    others, groups = Directory(), defaultdict[Submission, set[Student | None]](set)
    # The best described go first, so that a bare name is compared with everyone who bears it.
    for claim in sorted(
        claims, key=lambda c: (not c.uploaded, not c.person.id, not c.person.email)
    ):
        if claim.student:
            accounts = {kind: getattr(claim.person, kind) for kind in ACCOUNTS}
            if any(accounts.values()):
                roster.learn(claim.student, Person(**accounts))
            continue
        if roster.students and not claim.doubt:
            claim.doubt = "Not on the roster."
        for candidate in claim.candidates:
            candidate.flags.append(f"May be the “{claim.person}” of {claim.submission.key}.")
            candidate.may_have = max(candidate.may_have, claim.submission.result.total)
        _place_off_roster(claim, others, groups[claim.submission])
        groups[claim.submission].add(claim.student)
    return {student: [] for student in roster.students} | _by_student(claims)


def _by_student(claims: list[Claim]) -> dict[Student, list[Claim]]:
    grouped = defaultdict(list)
    for claim in claims:
        if claim.student:
            grouped[claim.student].append(claim)
    return grouped


def _claims(submission: Submission, roster: Directory) -> list[Claim]:
    members = (Person(member.name, member.id, member.email) for member in submission.result.members)
    lines = [
        _look_up(Claim(submission, person), roster)
        for member in members
        for person in _split(member, roster)
        if person.words or person.keys
    ]
    claims = []
    for person in filter(str, submission.submitters):
        claim = Claim(submission, person, uploaded=True, typed=False)
        if len(known := roster.by_key(person)) == 1:
            claim.student, claim.by_key = known[0], True
        if line := _own_line(claim, lines):
            lines.remove(line)
            claim.person, claim.typed = person.filled_from(line.person), True
        if not claim.student:
            fuller = _look_up(claim, roster)
            # An id that the uploader mistyped does not undo the name that the platform gives.
            claim = _look_up(replace(claim, person=person), roster) if fuller.candidates else fuller
        claims.append(claim)
    return claims + lines


def _split(person: Person, roster: Directory) -> list[Person]:
    """Several names on one line. Only the roster can tell them from "Last, First"."""
    parts = [Person(part.strip()) for part in re.split(r"[,&/+]|\band\b", person.name)]
    parts = [part for part in parts if part.words]
    if len(parts) < 2 or roster.by_name(person) or not all(map(roster.by_name, parts)):
        return [person]
    return [*parts[:-1], replace(person, name=parts[-1].name)]


def _own_line(uploader: Claim, lines: list[Claim]) -> Claim | None:
    """The one line of the group cell in which the uploader names themselves."""
    known = uploader.student
    me = known.person.filled_from(uploader.person) if known else uploader.person
    lines = [line for line in lines if not (known and line.by_key and line.student is not known)]
    for fits in (
        lambda other: me.shares_key(other) and me.same_name(other),
        lambda other: me.same_name(other) or uploader.person.same_name(other),
        lambda other: me.shares_key(other) and not me.unlike_name(other),
        lambda other: me.similar_name(other) and not me.differs(other),
    ):
        if fitting := [line for line in lines if fits(line.person)]:
            return fitting[0] if len(fitting) == 1 else None
    return None


def _look_up(claim: Claim, roster: Directory) -> Claim:
    """The claim, matched against the roster: by id or email, then by name."""
    person = claim.person
    keyed, named = roster.by_key(person), roster.by_name(person)
    found = keyed or named or roster.by_similar_name(person)
    if len(keyed) == 1 and named and not keyed[0].person.similar_name(person):
        found = keyed + named  # One student's name, with another's id.
    if len(found) != 1:
        return replace(claim, candidates=found, doubt=_undecided(person, found) if found else "")
    listed = found[0].person
    if keyed:
        sure = not listed.unlike_name(person)
    else:
        sure = bool(named) and not listed.differs(person, ["id"])
    doubt = "" if sure else f"“{person}” in {claim.submission.key} was taken to be {listed}."
    return replace(claim, student=found[0], by_key=bool(keyed), doubt=doubt)


def _undecided(person: Person, students: list[Student]) -> str:
    listed = " or ".join(str(student.person) for student in students[:MAX_LISTED])
    return f"“{person}” could be {listed}, so this row is matched to nobody."


def _withdraw_contested(student: Student, claims: list[Claim]) -> None:
    """Undo a weak match to a student whom someone else fits at least as well."""
    for claim in claims:
        if any(_contests(rival, claim, student.person) for rival in claims):
            claim.student, claim.candidates = None, [student]
            claim.doubt = (
                f"“{claim.person}” could be {student.person}, but so could someone in another "
                "submission, so this row is matched to nobody."
            )


def _contests(rival: Claim, claim: Claim, listed: Person) -> bool:
    person = claim.person
    if rival.submission is claim.submission or rival.person == person:
        return False
    if person.differs(rival.person, ACCOUNTS):
        return not claim.by_key
    if claim.uploaded and (not rival.uploaded or person.shares_key(rival.person)):
        return False
    return bool(claim.doubt) and (listed.differs(person, ["id"]) or listed.unlike_name(person))


def _is_one(known: Person, person: Person, same_group: bool) -> bool:
    """Whether two who share a key are one person, or one of them has typed the other's."""
    if any(kind in ACCOUNTS for kind, _ in known.keys.items() & person.keys.items()):
        return True
    if known.differs(person, ["id"]) or known.unlike_name(person):
        return False
    return not (same_group and known.words and person.words) or known.similar_name(person)


def _place_off_roster(claim: Claim, others: Directory, group: set[Student | None]) -> None:
    """Join the claim to the one earlier row that it fits, or start a row for it."""
    person = claim.person
    keyed = others.by_key(person)
    named = [] if claim.candidates else others.by_name(person)
    fitting = [student for student in keyed if _is_one(student.person, person, student in group)]
    fitting = fitting or [student for student in named if not student.person.differs(person)]
    if len(fitting) == 1:
        claim.student = student = fitting[0]
        if student not in keyed:
            student.flags.append("Matched across submissions by name alone; it may be two people.")
        elif person.words and student.person.words and not student.person.similar_name(person):
            student.flags.append(f"Named as “{person}” in {claim.submission.key}.")
        others.learn(student, person)
        return
    claim.student = others.add(person)
    if fitting:
        claim.student.flags.append(_undecided(person, fitting))
    elif not claim.uploaded:
        for other in (keyed or named)[:MAX_LISTED]:
            for one, two in ((claim.student, other), (other, claim.student)):
                one.flags.append(f"{two.person} has a row too; check that they are two people.")

"""Works out which students each submission belongs to. It never chooses between two."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from tastelab.gradebook.claims import (
    MAX_LISTED,
    Claim,
    claims_of,
    could_be,
    look_up,
    teams_among,
)
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.mentions import mentions
from tastelab.gradebook.people import ACCOUNTS, Directory, Person, Student

__all__ = ["Claim", "Ruling", "hint", "identify"]


@dataclass(frozen=True)
class Ruling:
    """A decision by staff that a name in a submission is, or is not, a certain student."""

    submission: str  # Its key, or "" for every submission with this name.
    typed: str  # A claim's label or name. With "", the student is or is not in the submission.
    student: str  # An id, an email or a row's description. With "", the name is nobody's.
    same: bool = True

    def is_about(self, claim: Claim) -> bool:
        return self.typed == claim.label or claim.person.same_name(Person(self.typed))


def identify(
    submissions: list[Submission], roster: Directory, rulings: Sequence[Ruling] = ()
) -> dict[Student, list[Claim]]:
    """Return every student with their claims: all of the roster, then anyone else."""
    teams = teams_among(submissions, roster)
    claims: list[Claim] = []
    ruled: dict[Claim, str] = {}
    for submission in submissions:
        own = claims_of(submission, roster, submission in teams)
        for ruling in rulings:
            if ruling.submission == submission.key or (ruling.typed and not ruling.submission):
                own = _apply(ruling, submission, own, ruled, roster)
        claims += own
    for student, own in _by_student(claims).items():
        _withdraw_contested(student, own)

    guesses = set(filter(_is_mere_guess, claims)) - set(ruled)
    others, groups = Directory(), defaultdict[Submission, set[Student | None]](set)
    # The best described go first, so that a bare name is compared with everyone who bears it.
    for claim in sorted(
        claims, key=lambda c: (c in ruled, not c.uploaded, not c.person.id, not c.person.email)
    ):
        for candidate in claim.candidates:
            candidate.flags.append(f"May be the “{claim.person}” of {claim.submission.key}.")
            candidate.may_have = max(candidate.may_have, claim.submission.result.total)
        if claim.student:
            accounts = {kind: getattr(claim.person, kind) for kind in ACCOUNTS}
            if any(accounts.values()):
                roster.learn(claim.student, Person(**accounts))
        elif claim in ruled:
            claim.student = _called(ruled[claim], others) or others.add(_as(claim, ruled[claim]))
        elif claim not in guesses:
            claim.doubt = claim.doubt or claim.guess or "Not on the roster." * bool(roster.students)
            _place_off_roster(claim, roster, others, groups[claim.submission])
        groups[claim.submission].add(claim.student)

    _flag_unread([claim for claim in claims if claim in guesses], groups)
    for team in (team for team, is_sure in teams.items() if not is_sure):
        for student in filter(None, groups[team]):
            name = team.submitters[0].name
            student.flags.append(
                f"“{name}” on {team.platform} was taken for a team, not a student."
            )
    for student in others.students:
        student.person = replace(student.person, id=student.person.id or student.person.login)
    return {student: [] for student in roster.students} | _by_student(claims)


def hint(submission: Submission, roster: Directory) -> list[Student]:
    """Return whom the names of a submission's files suggest, for one that names nobody."""
    names = f"{submission.key} {submission.result.file}".replace(".ipynb", " ")
    found = [
        student
        for mention in mentions(names, roster)
        for student in mention.students
        # A file's own number, as in group-0025, must not pass for the id 0000025.
        if not mention.member.id.isdecimal() or mention.member.id == student.person.id
    ]
    if not found and submission.hint:
        person = Person(submission.hint)
        found = roster.by_similar_name(person) or [Student(person)]
    return list(dict.fromkeys(found))


def _apply(
    ruling: Ruling,
    submission: Submission,
    claims: list[Claim],
    ruled: dict[Claim, str],
    roster: Directory,
) -> list[Claim]:
    """Return a submission's claims after a ruling. `ruled` gains those that it has settled."""
    student = _called(ruling.student, roster)
    if ruling.typed:
        exact = [claim for claim in claims if claim.label == ruling.typed]
        about = exact or list(filter(ruling.is_about, claims))
    else:
        about = [
            claim
            for claim in claims
            if (student and student in (claim.student, *claim.candidates))
            or claim.person.is_called(ruling.student)
        ]
    rest = [claim for claim in claims if claim not in about]
    if not ruling.student:
        return rest
    if not ruling.same:
        barred = [replace(claim, barred=[*claim.barred, ruling.student]) for claim in about]
        # A sure claim describes that student and nobody else, so nothing is left of it.
        return rest + [look_up(c, roster) for c in barred if c.doubt or ruling.typed]
    if not about and ruling.submission:
        about = [Claim(submission, Person(), ruling.typed)]
    for claim in about[:1] if not ruling.typed else about:
        claim.student, claim.by_key, claim.doubt, claim.candidates = student, True, "", []
        ruled[claim] = ruling.student
    return rest + about


def _called(text: str, directory: Directory) -> Student | None:
    """Return the one student whom staff mean by this id, email or description."""
    found = directory.by_key(Person(id=text, email=text)) or [
        student for student in directory.students if text and str(student.person) == text
    ]
    return found[0] if len(found) == 1 else None


def _as(claim: Claim, student: str) -> Person:
    """Describe someone whom staff have named, and who is in no other submission or list."""
    if claim.person.is_called(student):
        return claim.person
    return replace(claim.person, **{"email" if "@" in student else "id": student})


def _is_mere_guess(claim: Claim) -> bool:
    """Return whether a claim is too weak for a row: unsure, unlisted and not fully described."""
    person = claim.person
    is_described = person.email or (person.id and len(person.words) > 1)
    return bool(claim.guess) and not claim.student and not is_described


def _flag_unread(guesses: Iterable[Claim], groups: dict[Submission, set[Student | None]]) -> None:
    """Tell staff of text that may name one more member, and of a team that names none."""
    for claim in guesses:
        for student in filter(None, groups[claim.submission]):
            student.flags.append(f"{claim.guess} It was given no row.")
    for submission, group in groups.items():
        for student in filter(None, group):
            if student.person.keys.keys() == {"canvas_id"} and not student.person.words:
                student.flags.append(f"Canvas gives only this member's id for {submission.key}.")


def _by_student(claims: list[Claim]) -> dict[Student, list[Claim]]:
    grouped = defaultdict(list)
    for claim in claims:
        if claim.student:
            grouped[claim.student].append(claim)
    return grouped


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
    """Return whether two who share a key are one person. If not, one has typed the other's."""
    if any(kind in ACCOUNTS for kind, _ in known.keys.items() & person.keys.items()):
        return True
    if known.differs(person, ["id"]) or known.contradicts(person):
        return False
    return not (same_group and known.words and person.words) or known.similar_name(person)


def _place_off_roster(
    claim: Claim, roster: Directory, others: Directory, group: set[Student | None]
) -> None:
    """Join the claim to the one earlier row that it fits, or start a row for it."""
    person = claim.person
    if roster.by_key(Person(id=person.id, email=person.email)):
        # A listed student's id on this row would carry the score to them in any later import.
        person = replace(person, name=person.name or str(person), id="", email="")
    keyed = claim.allowed(others.by_key(person))
    named = [] if claim.candidates else claim.allowed(others.by_name(person))
    fitting = [student for student in keyed if _is_one(student.person, person, student in group)]
    fitting = fitting or [student for student in named if not student.person.differs(person)]
    if len(fitting) == 1:
        claim.student = student = fitting[0]
        if student not in keyed and student not in group:
            student.flags.append("Matched across submissions by name alone; it may be two people.")
        elif student.person.unlike_name(person):
            student.flags.append(f"Named as “{person}” in {claim.submission.key}.")
        others.learn(student, person)
        return
    claim.student = others.add(person)
    if fitting:
        claim.doubt = could_be(claim, fitting)
    elif not claim.uploaded:
        for other in (keyed or named)[:MAX_LISTED]:
            for one, two in ((claim.student, other), (other, claim.student)):
                one.flags.append(f"{two.person} has a row too; check that they are two people.")

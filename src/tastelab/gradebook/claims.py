"""Lists the people whom one submission names, and looks each of them up on the roster."""

from collections import Counter
from dataclasses import dataclass, field, replace

from tastelab.checks.group import Member, as_typed
from tastelab.checks.names import is_count, resembles
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.mentions import members_of, person_of
from tastelab.gradebook.people import ACCOUNTS, Directory, Person, Student
from tastelab.gradebook.remarks import own_words, remarks, stands_alone, words_in

MAX_LISTED = 5


@dataclass(eq=False)
class Claim:
    """A statement, by the platform or the group cell, that one person worked on a submission."""

    submission: Submission
    person: Person
    label: str = ""  # The person as the submission gives them. A Ruling names the claim by it.
    uploaded: bool = False  # The platform says so.
    typed: bool = True  # The group cell says so.
    guess: str = ""  # Why the group cell leaves it unsure that this is a member at all.
    student: Student | None = None
    by_key: bool = False
    doubt: str = ""  # Why a person must confirm the match. Empty if it is sure.
    candidates: list[Student] = field(default_factory=list)  # On the roster, if it is undecided.
    barred: list[str] = field(default_factory=list)  # The students whom staff have ruled out.

    def allowed(self, students: list[Student]) -> list[Student]:
        return [one for one in students if not any(map(one.person.is_called, self.barred))]


def claims_of(submission: Submission, roster: Directory, is_team: bool) -> list[Claim]:
    """Return a claim for each submitter, then one for each other member in the group cell."""
    lines = [
        look_up(Claim(submission, person, str(person), guess=member.doubt), roster)
        for member in members_of(submission.result, roster)
        if (person := person_of(member)).words or person.keys
    ]
    remarked = _doubt_remarked(lines, submission.result.group, bool(roster.students))
    submitters = submission.submitters
    if is_team:  # Of what the platform says, only Canvas's id belongs to a person.
        submitters = [Person(canvas_id=person.canvas_id) for person in submitters]
    claims = []
    for person in filter(str, submitters):
        claim = Claim(submission, person, str(person), uploaded=True, typed=False)
        if len(known := roster.by_key(person)) == 1:
            claim.student, claim.by_key = known[0], True
        if line := _own_line(claim, lines):
            lines.remove(line)
            claim.person, claim.typed = person.filled_from(line.person), True
        if not claim.student:
            fuller = look_up(claim, roster)
            # An id that the uploader mistyped does not undo the name that the platform gives.
            claim = look_up(replace(claim, person=person), roster) if fuller.candidates else fuller
        if line and line in remarked and (is_team or submission.team or submitters[1:]):
            # A platform lists a whole team, whoever took part.
            claim.doubt, claim.guess = line.doubt, line.doubt * bool(claim.student)
        claims.append(claim)
    return _without_repeats(claims + lines)


def _doubt_remarked(claims: list[Claim], cell: str, has_roster: bool) -> set[Claim]:
    """Doubt each claim that has a remark beside it, such as "absent", and return those."""
    people, explained = [claim.person for claim in claims], set[str]()
    for claim in claims:
        person = claim.person
        listed = [one.person for one in filter(None, (claim.student, *claim.candidates))]
        has_other_first_name = claim.by_key and claim.doubt and len(person.words) > 1
        if not claim.guess and (claim.candidates or has_other_first_name):
            listed.append(person)  # It is in doubt already, and says nothing of the others.
        has_key = person.keys and not is_count(person.id)
        is_person = has_key or (not has_roster and stands_alone(person, people, cell))
        if listed or (is_person and not claim.guess):
            explained |= own_words(person, listed)
    remarked = set()
    for n, line, words in remarks(cell, people, explained):
        claim = claims[n]
        is_about_them = not claim.guess and words - set(words_in(claim.person.name))
        if claim.student or (is_about_them and not claim.candidates):
            claim.doubt = f"The group cell says “{line}”. Check who is in the group."
            claim.guess = claim.guess or claim.doubt * bool(claim.student)
            remarked.add(claim)
    return remarked


def teams_among(submissions: list[Submission], roster: Directory) -> dict[Submission, bool]:
    """Return the submissions that are filed under a team's name, with whether that is sure.

    One name cannot be told from the other by its looks. But a platform's names are teams' if
    as many of them are absent from their group cells as are found there or on the roster.
    """
    absent, n_found, n_absent = [], Counter[str](), Counter[str]()
    for submission in submissions:
        if not submission.account or submission.team or len(submission.submitters) != 1:
            continue
        [person] = submission.submitters
        words = [word for member in submission.result.members for word in Person(member.name).words]
        name, letters = Person(person.name), "".join(person.words)
        is_found = any(word in name.words or (len(word) > 2 and word in letters) for word in words)
        is_listed = roster.by_key(Person(canvas_id=person.canvas_id)) or roster.by_name(name)
        if is_found or is_listed or roster.by_similar_name(name):
            n_found[submission.platform] += 1
        else:
            n_absent[submission.platform] += bool(words)
            absent.append(submission)
    n_absent.update(submission.platform for submission in submissions if submission.team)
    return {
        one: n_absent[one.platform] > max(1, n_found[one.platform])
        for one in absent
        if n_absent[one.platform] >= max(1, n_found[one.platform])
    }


def look_up(claim: Claim, roster: Directory) -> Claim:
    """Return the claim matched against the roster: by id or email, then by name."""
    person = claim.person
    claim = replace(claim, student=None, by_key=False, doubt="", candidates=[])
    keyed, named = claim.allowed(roster.by_key(person)), claim.allowed(roster.by_name(person))
    if not keyed and len(named) != 1:  # A roster with no emails may have the logins in them.
        logins = roster.by_key(Person(login=person.email))
        keyed = claim.allowed([one for one in logins if not one.person.email])
    named = named or claim.allowed(roster.by_initials(person) if not person.keys else [])
    found = keyed or named or claim.allowed(roster.by_similar_name(person))
    if len(keyed) == 1 and not keyed[0].person.similar_name(person):
        # The name may be a second student's, or that of someone who is not on the roster.
        others = named or claim.allowed(roster.by_similar_name(person))
        if others or (len(person.words) > 1 and keyed[0].person.contradicts(person)):
            return _undecided(claim, keyed + others)
    if not found:
        near = roster.likely(person)
        return _undecided(claim, claim.allowed(near) if len(near) <= MAX_LISTED else [])
    if len(found) > 1:
        return _undecided(claim, found)
    listed = found[0].person
    if keyed:
        sure = not listed.unlike_name(person)
    else:
        sure = bool(named) and not listed.differs(person, ["id"])
    doubt = (
        "" if sure else f"“{_quoted(claim)}” in {claim.submission.key} was taken to be {listed}."
    )
    return replace(claim, student=found[0], by_key=bool(keyed), doubt=claim.guess or doubt)


def _quoted(claim: Claim) -> str:
    person, cell = claim.person, claim.submission.result.group
    typed = as_typed(cell, Member(person.name, person.id, person.email))
    return typed if typed and typed in cell else str(person)


def could_be(claim: Claim, students: list[Student]) -> str:
    listed = " or ".join(str(student.person) for student in students[:MAX_LISTED])
    return f"“{_quoted(claim)}” could be {listed}, so this row is matched to nobody."


def _undecided(claim: Claim, students: list[Student]) -> Claim:
    doubt = could_be(claim, students) if students else ""
    return replace(claim, candidates=students, doubt=doubt)


def _own_line(uploader: Claim, lines: list[Claim]) -> Claim | None:
    """Return the one line of the group cell in which the uploader names themselves."""
    known = uploader.student
    me = known.person.filled_from(uploader.person) if known else uploader.person
    lines = [line for line in lines if not (known and line.by_key and line.student is not known)]
    if not me.words and me.keys.keys() == {"canvas_id"}:
        return _first_member(lines)
    for fits in (
        lambda other: me.shares_key(other) and me.same_name(other),
        lambda other: me.same_name(other) or uploader.person.same_name(other),
        lambda other: me.shares_key(other) and not me.contradicts(other),
        lambda other: me.similar_name(other) and not me.differs(other),
        lambda other: len(me.words) == 1 and _spells(me.words[0], other),
        lambda other: not me.words and resembles(me.login.lower(), other.name),
    ):
        if fitting := [line for line in lines if fits(line.person)]:
            return fitting[0] if len(fitting) == 1 else None
    return None


def _spells(letters: str, person: Person) -> bool:
    """Return whether Canvas's "lastfirstmiddle" starts with this person's last and first name."""
    return len(person.words) > 1 and letters.startswith(person.words[-1] + person.words[0])


def _first_member(lines: list[Claim]) -> Claim | None:
    """Return the member who comes first by surname, under whose id Canvas files a group's work."""
    people = {line: line.student.person if line.student else line.person for line in lines}
    sure = [line for line in lines if people[line].words and not (line.guess or line.doubt)]
    if any(person.keys.keys() & ACCOUNTS for person in people.values()):
        return None  # The roster has Canvas's ids, and this is none of them.
    return min(sure, key=lambda line: (people[line].words[-1], people[line].words), default=None)


def _without_repeats(claims: list[Claim]) -> list[Claim]:
    """Keep the surest claim of each student who is named twice."""
    surest: dict[Student | Claim, Claim] = {}
    for claim in sorted(claims, key=lambda claim: bool(claim.doubt)):
        kept = surest.setdefault(claim.student or claim, claim)
        kept.typed |= claim.typed
        kept.uploaded |= claim.uploaded
    return list(surest.values())

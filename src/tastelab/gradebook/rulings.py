"""Turns the decisions on who a name is, or is not, into rulings for `identify`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from tastelab.gradebook import items
from tastelab.gradebook.decisions import Decision
from tastelab.gradebook.identity import Claim, Ruling
from tastelab.gradebook.people import Person
from tastelab.gradebook.register import Register
from tastelab.gradebook.settling import Faults


@dataclass
class Naming:
    """What the decisions on names come to."""

    rulings: list[Ruling] = field(default_factory=list)
    faults: Faults = field(default_factory=list)
    disputes: list[tuple[str, str]] = field(default_factory=list)  # A submission's key and a flag.
    about: list[tuple[Decision, set[str]]] = field(default_factory=list)  # With submissions' keys.


def read_rulings(decisions: Sequence[Decision], register: Register) -> Naming:
    """`register` is the class as it is without any rulings."""
    claims = defaultdict(list)
    for registrant in register.registrants:
        for claim in registrant.claims:
            claims[claim.submission.key].append(claim)
    keys, found = {submission.key for submission in register.groups}, Naming()
    by_name: defaultdict[tuple[str, str], dict[Ruling, Decision]] = defaultdict(dict)
    for decision in decisions:
        try:
            rulings = _rulings(decision, register, claims, keys)
        except ValueError as error:
            rulings = []
            if not decision.basis:  # Otherwise it was right once, and its name has gone since.
                found.faults.append((decision, str(error)))
        found.about.append((decision, {decision.submission, *(r.submission for r in rulings)}))
        for ruling in rulings:
            by_name[ruling.submission, ruling.typed or ruling.student][ruling] = decision

    for (key, name), own in by_name.items():
        meant = {ruling.student for ruling in own if ruling.same}
        denied = {ruling.student for ruling in own if not ruling.same}
        if len(meant) > 1 or meant & denied or (meant and "" in denied):
            sides = " or ".join(f"{d.item} {d.student} ({d.place})" for d in own.values())
            found.disputes.append((key, f"Staff disagree on who “{name}” is: {sides}."))
        else:
            found.rulings += own
    return found


def _rulings(
    decision: Decision, register: Register, claims: dict[str, list[Claim]], keys: set[str]
) -> list[Ruling]:
    item, name, key = items.tidy(decision.item), decision.value, decision.submission
    if name in keys and not key:
        name, key = "", name
    if key and key not in keys:
        raise ValueError(f"no submission is called “{key}”; copy it from grades.csv")
    student = ""
    if item != items.NOBODY:
        found = register.find(decision.student)
        if len(found) == 1:
            person = found[0].person
            student = person.id or person.email or str(person)
        elif register.enrolled or not decision.student:
            raise ValueError(f"no student has the id or email “{decision.student}”")
        else:
            student = decision.student  # With no roster, staff may name someone new.
    if not name and key and student:
        return [Ruling(key, "", student, item == items.IS)]
    pool = claims.get(key, []) if key else [claim for own in claims.values() for claim in own]
    wanted = Person(name)
    fitting = [claim for claim in pool if claim.label == name]
    fitting = fitting or [claim for claim in pool if claim.person.same_name(wanted)]
    if not fitting:
        raise ValueError(f"no submission names “{name}”; write the name as the group typed it")
    if not key and item == items.IS:
        fitting = [claim for claim in fitting if claim.doubt] or fitting
    if not key and len(where := sorted({claim.submission.key for claim in fitting})) > 1:
        raise ValueError(
            f"“{name}” is in {' and '.join(where[:3])}; name one in a `submission` column"
        )
    return [Ruling(c.submission.key, c.label, student, item == items.IS) for c in fitting]

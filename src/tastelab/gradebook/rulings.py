"""Turns the decisions on who a name is, or is not, into rulings for `identify`."""

from collections import defaultdict
from collections.abc import Sequence

from tastelab.gradebook import items
from tastelab.gradebook.decisions import Decision
from tastelab.gradebook.identity import Claim, Ruling
from tastelab.gradebook.people import Person
from tastelab.gradebook.register import Register
from tastelab.gradebook.settling import Faults


def read_rulings(
    decisions: Sequence[Decision], register: Register
) -> tuple[list[Ruling], Faults, list[tuple[str, str]]]:
    """Return the rulings, the bad rows, and each disagreement with its submission's key.

    `register` is the class as it is without any rulings.
    """
    claims = defaultdict(list)
    for standing in register.standings:
        for claim in standing.claims:
            claims[claim.submission.key].append(claim)
    keys = {submission.key for submission in register.groups}
    faults: Faults = []
    by_name: defaultdict[tuple[str, str], dict[Ruling, Decision]] = defaultdict(dict)
    for decision in decisions:
        try:
            for ruling in _rulings(decision, register, claims, keys):
                by_name[ruling.submission, ruling.typed or ruling.student][ruling] = decision
        except ValueError as error:
            if not decision.basis:  # Otherwise it was right once, and its name has gone since.
                faults.append((decision, str(error)))

    rulings, disputes = list[Ruling](), []
    for (key, name), own in by_name.items():
        meant = {ruling.student for ruling in own if ruling.same}
        denied = {ruling.student for ruling in own if not ruling.same}
        if len(meant) > 1 or meant & denied or (meant and "" in denied):
            sides = " or ".join(f"{d.item} {d.student} ({d.place})" for d in own.values())
            disputes.append((key, f"Staff disagree on who “{name}” is: {sides}."))
        else:
            rulings += own
    return rulings, faults, disputes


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
        if len(found) != 1:
            raise ValueError(f"no student has the id or email “{decision.student}”")
        person = found[0].person
        student = person.id or person.email or str(person)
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

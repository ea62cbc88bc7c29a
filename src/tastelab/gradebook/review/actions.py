"""Turns what staff submit on the review pages into changes to decisions.csv.

A form lists the decisions that its page showed, and only those are ever replaced. One that another
tab made in the meantime stays, and shows as a disagreement if it differs.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from msgspec import structs

from tastelab.errors import UserError
from tastelab.gradebook import items
from tastelab.gradebook.book import Gradebook
from tastelab.gradebook.decisions import Decision, stamp
from tastelab.gradebook.items import COMMENT, EXTENSION, FINE, WITHDRAWN
from tastelab.gradebook.review.desk import Change
from tastelab.gradebook.review.views import STILL_HELD, Card, Entry
from tastelab.gradebook.rows import Row
from tastelab.gradebook.settling import label

Form = Any  # Flask's form, with `get` and `getlist`.
FIELD = "set:"  # How the name of a field that sets an item starts.
DEFAULT_REASON = "Decided in review."
MARKED = "Marked in review."


def decide(book: Gradebook, entry: Entry, form: Form) -> list[Change]:
    """Return the changes for the points, comment, extension or excusal that were filled in."""
    rows = [row for row in entry.rows if row.registrant.ref in form.getlist("who")]
    if not rows:
        raise UserError("Tick at least one student.")
    reason, seen = form.get("reason", "").strip(), set(form.get("seen", "").split())
    fields = (
        (name.removeprefix(FIELD), form[name].strip()) for name in form if name.startswith(FIELD)
    )
    values = {item: value for item, value in fields if value}
    if not values and not form.get(FINE):
        raise UserError("Fill in what you have decided.")
    if not reason and values.keys() - {COMMENT, items.COUNTS}:
        raise UserError("Give a reason. Students do not see it.")
    changes = []
    for item, value in values.items():
        changes += _set(book, rows, item, value, reason or DEFAULT_REASON, seen)
    if form.get(FINE):
        shown = set(form.get("flags", "").split())
        flags = {flag for row in rows for flag in row.flags}
        if flags and not values and flags == {flag for row in rows for flag in row.disputes}:
            raise UserError(f"Nothing was saved. {STILL_HELD}")
        changes += _fine(book, rows, shown, reason or DEFAULT_REASON)
    return changes


def mark(book: Gradebook, card: Card, form: Form) -> list[Change]:
    seen = set(form.get("seen", "").split())
    return _set(book, card.answer.rows, items.PROMPT + card.key, form["mark"], MARKED, seen)


def _set(
    book: Gradebook, rows: Sequence[Row], item: str, value: str, reason: str, seen: set[str]
) -> list[Change]:
    # A decision that was typed for a whole group stays, unless the whole group is changed.
    others = {s for row in rows for one in row.counted for s in book.register.groups[one]}
    others -= {row.registrant for row in rows}
    changes: list[Change] = []
    for row in rows:
        if items.tidy(item) not in book.settling.lasting_names(row.plan):
            raise UserError(f"{row.person} was not set {item}.")
        new = Decision(
            row.registrant.ref, item, value, reason, basis=book.settling.basis(row, item)
        )
        try:
            meant = book.settling.value(row, item, new)
        except ValueError as error:
            raise UserError(f"{label(row, item)}: {error}.") from None
        if isinstance(meant, datetime):  # A spreadsheet leaves a date in this form as it is.
            new = structs.replace(new, value=meant.isoformat())
        old = [
            one
            for on, one in row.decisions
            if on == item != COMMENT
            and one.id in seen
            and not (others and one.student in book.kept)
        ]
        changes.append((new, old))
    return changes


def _fine(book: Gradebook, rows: Sequence[Row], shown: set[str], reason: str) -> list[Change]:
    """Settle the flags that the page showed. What two groups share is settled for both."""
    settled = {row: [flag for flag in row.flags if stamp(flag) in shown] for row in rows}
    pairs = {str(pair) for pair in book.records.shared} & {
        f for own in settled.values() for f in own
    }
    for row in book.rows if pairs else ():
        if row not in settled and (own := [flag for flag in row.flags if flag in pairs]):
            settled[row] = own
    changes: list[Change] = []
    for row, flags in settled.items():
        seals = map(stamp, (*row.settled, *flags))
        basis = " ".join([book.settling.basis(row, FINE), *seals])
        stale = [one for on, one in row.decisions if on == FINE and one in row.stale]
        changes.append((Decision(row.registrant.ref, FINE, "yes", reason, basis=basis), stale))
    return changes


def name(book: Gradebook, entry: Entry, form: Form) -> list[Change]:
    """Return the change that says who a name in the submission is, or is not."""
    item, typed, student = form["item"], form.get("typed", ""), form.get("who", "").strip()
    if item not in items.IDENTITY or not entry.submission:
        raise UserError("That is no decision about a name.")
    if item == items.NOBODY:
        student = ""
    else:
        try:
            found = book.register.find(student)
        except ValueError as error:
            raise UserError(f"{error}.") from None
        if len(found) == 1 and str(found[0].person):
            student = found[0].ref
        elif book.records.roster.people or not student:
            raise UserError(
                f"No student has the id or email “{student}”. Choose one from the list."
            )
    key, reason = entry.submission.key, form.get("reason", "").strip() or DEFAULT_REASON
    new = Decision(student, item, typed, reason, key, basis=book.kept[key].work)
    seen = set(form.get("seen", "").split())
    old = [
        one
        for one, keys in book.ruled
        if key in keys and one.id in seen and one.value == typed
        if one.student == student or (typed and (item, one.item) != (items.IS_NOT,) * 2)
    ]
    return [(new, old)]


def withdraw(book: Gradebook, entry: Entry, form: Form) -> list[Change]:
    if not entry.submission or not (reason := form.get("reason", "").strip()):
        raise UserError("Give a reason for withdrawing it.")
    key = entry.submission.key
    return [(Decision("", WITHDRAWN, key, reason, basis=book.kept[key].work), [])]


def revise(book: Gradebook, form: Form) -> list[Change]:
    """Return the change that removes a decision, or confirms it for the work as it is now."""
    old = [one for one in book.decisions if one.id == (form.get("remove") or form.get("confirm"))]
    if not old:
        raise UserError("That decision has been changed since. Reload the page.")
    if form.get("remove"):
        return [(None, old)]
    changes: list[Change] = []
    for row in book.rows:
        for item, one in row.decisions:
            if one.id == old[0].id and item not in (FINE, EXTENSION):
                basis, ref = book.settling.basis(row, item), row.registrant.ref
                new = Decision(ref, item, one.value, one.reason, one.submission, basis=basis)
                changes.append((structs.replace(new, more=one.more), old))
    return changes

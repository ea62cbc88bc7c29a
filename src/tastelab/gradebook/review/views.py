"""What the review pages show: the queue, one entry of it, and the answers to one prompt."""

from collections import defaultdict
from dataclasses import dataclass

from tastelab.autograder.outline import Outline
from tastelab.errors import UserError
from tastelab.gradebook import figures, items
from tastelab.gradebook.book import Gradebook
from tastelab.gradebook.decisions import Decision, stamp
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.identity import Claim
from tastelab.gradebook.rows import Row

STILL_HELD = (
    "A decision that is disputed, cannot be used or is out of date holds its student back until "
    "it is changed. Fill in the right value and press Save, use the buttons under “Decided so "
    "far”, or correct that line of the file."
)


@dataclass
class Entry:
    """A submission with the students for whom it counts, or one student who has none."""

    submission: Submission | None
    rows: list[Row]

    @property
    def address(self) -> dict[str, str]:
        if self.submission:
            return {"submission": self.submission.key}
        return {"student": self.rows[0].registrant.ref}

    @property
    def order(self) -> tuple[bool, str]:
        return not self.submission, "".join(self.address.values())

    @property
    def title(self) -> str:
        return self.submission.key if self.submission else str(self.rows[0].person)

    @property
    def rivals(self) -> list[Submission]:
        own = (one for row in self.rows for one in row.registrant.submissions)
        return [one for one in dict.fromkeys(own) if one is not self.submission]


def queue(book: Gradebook) -> list[Entry]:
    """Return what needs a person, in an order that deciding does not change."""
    groups = figures.groups_of(book.rows)
    found = [Entry(one, rows) for one, rows in groups.items() if any(row.flags for row in rows)]
    found += [Entry(None, [row]) for row in book.rows if row.held and not row.counted]
    return sorted(found, key=lambda entry: entry.order)


def find_entry(book: Gradebook, submission: str, student: str) -> Entry:
    if student:
        for row in book.rows:
            if row.registrant.ref == student:
                return (
                    find_entry(book, row.submission.key, "")
                    if row.submission
                    else Entry(None, [row])
                )
    elif submission in book.kept and submission not in book.withdrawn:
        found = book.kept[submission].submission
        named = [row for row in book.rows if found in row.registrant.submissions]
        return Entry(found, [row for row in named if found in row.counted] or named)
    raise UserError(f"{submission or student} is no longer in the class.")


def claims_in(book: Gradebook, submission: Submission) -> list[tuple[Claim, str]]:
    """Return each name in a submission, with the student on the roster that it is taken to be."""
    return [
        (claim, registrant.ref if registrant.on_roster else "")
        for registrant in book.register.groups[submission]
        for claim in registrant.claims
        if claim.submission is submission
    ]


def rulings_on(book: Gradebook, submission: Submission) -> list[Decision]:
    """Return the decisions on who the names in a submission are."""
    return [one for one, keys in book.ruled if submission.key in keys]


@dataclass
class Card:
    """One distinct answer to a prompt, as the marking page shows it."""

    answer: figures.SameAnswer
    key: str

    @property
    def id(self) -> str:
        return stamp(self.answer.plain)

    @property
    def decisions(self) -> list[Decision]:
        item = items.PROMPT + self.key
        return [one for row in self.answer.rows for on, one in row.decisions if on == item]

    @property
    def seen(self) -> str:
        return " ".join(one.id for one in self.decisions)

    @property
    def mark(self) -> str:
        """The mark that all who gave it have, "differs", or "" if it is still to be marked."""
        rows, item = self.answer.rows, items.PROMPT + self.key
        if any(
            on == item and one in row.stale
            for row in rows
            if row.stale
            for on, one in row.decisions
        ):
            return ""
        marks = {row.answers[self.key].mark for row in rows}
        if len(marks) == 1 and (mark := marks.pop()) is not None:
            return f"{mark:g}"
        return "differs" if self.decisions else ""

    @property
    def thin(self) -> bool:
        return any(row.answers[self.key].thin for row in self.answer.rows)

    def model_answers(self, outline: Outline) -> dict[str, list[str]]:
        """Return each model answer that these students need, with the sections that it is for.

        A model answer may quote a section's figures. A notebook that follows another plan than
        its section's may have a prompt for which only another section's answer is known.
        """
        figures_of = {
            name: prompt.model_answer
            for name, section in outline.sections.items()
            for prompt in section.plan.prompts.values()
            if prompt.key == self.key
        }
        found = {}
        for answer in (row.answers[self.key] for row in self.answer.rows):
            text = figures_of.get(answer.submission.result.section, answer.prompt.model_answer)
            sections = [name for name in figures_of if figures_of[name] == text]
            found[text] = sections or list(outline.sections)[:1]
        return found


def cards(book: Gradebook, key: str) -> list[Card]:
    """Return the answers to a prompt, with the very short ones first."""
    found = [Card(answer, key) for answer in figures.answers(book.rows, key)]
    return sorted(found, key=lambda card: not card.thin)


def progress(book: Gradebook) -> dict[str, tuple[int, int, int]]:
    """Count each prompt's answers: all, the marked, and the very short that are not marked."""
    found: defaultdict[str, dict[Submission, tuple[bool, bool]]] = defaultdict(dict)
    for row in book.rows:
        for key, answer in row.answers.items():
            marked = answer.mark is not None
            found[key][answer.submission] = marked, answer.thin and not marked
    return {
        key: (len(own), sum(a for a, _ in own.values()), sum(b for _, b in own.values()))
        for key, own in found.items()
    }

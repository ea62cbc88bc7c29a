"""Applies a student's decisions to their row, and raises those that need another look."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tastelab.autograder.outline import Plan
from tastelab.gradebook import items
from tastelab.gradebook.counting import Counting, has_homework
from tastelab.gradebook.decisions import Decision, stamp
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.flags import raise_flags, unread_answers
from tastelab.gradebook.items import COMMENT, COUNTS, EXCUSED, EXTENSION, FINE, PROMPT, TOTAL
from tastelab.gradebook.register import Register
from tastelab.gradebook.rows import Registrant, Row, WrittenAnswer

Faults = list[tuple[Decision, str]]  # Rows that cannot be applied, each with the cause and the fix.


@dataclass
class Settling:
    counting: Counting
    work: Mapping[Submission, str]  # The digest of each submission's files.
    # For each decision that was typed without a basis: its item's lasting name, and the basis,
    # as they were when tastelab first read it. The key is the decision's id.
    first_read: dict[str, tuple[str, str]]
    _names: dict[int, dict[str, str]] = field(default_factory=dict)

    def row(
        self,
        registrant: Registrant,
        decisions: Sequence[Decision],
        register: Register,
        more: list[str],
    ) -> tuple[Row, Faults]:
        """Return the finished row. `more` are flags that come from comparing submissions."""
        faults: Faults = []
        doubts: list[str] = []
        early = defaultdict(list)
        for decision in decisions:
            item = items.tidy(decision.item)
            if item == EXTENSION or (item == COUNTS and not self._chose_lost(registrant, decision)):
                early[item].append(decision)
        # These two decide which work counts, and so which plan the other items belong to.
        row = self.counting.row(registrant)
        if early:
            values = self._agreed(row, early, faults, doubts)
            row = self.counting.row(
                registrant, values.get(EXTENSION, False), values.get(COUNTS, "")
            )
        raise_flags(row, register, self.counting)
        row.flags += more
        if early.get(COUNTS) and not doubts:
            row.flags = [f for f in row.flags if not f.startswith(("Conflict:", "On time:"))]

        by_item, fine = self._sort_out(row, decisions, faults)
        rest = {item: own for item, own in by_item.items() if item not in (EXTENSION, COUNTS)}
        self._apply(row, self._agreed(row, rest, faults, doubts))
        if self.counting.policy.participation:
            row.flags += unread_answers(row)
        flags = list(dict.fromkeys(row.flags))
        row.settled = [flag for flag in flags if row.excused or stamp(flag) in fine]
        row.flags = [flag for flag in flags if flag not in row.settled]
        row.held = [flag for flag in row.flags if flag in row.held]

        for item, decision in row.decisions:
            if decision in row.stale and item != FINE:
                doubts.append(
                    f"The work has changed since “{describe(row, item, decision)}” was decided "
                    f"({decision.place}). Confirm it or remove it."
                )
        row.disputes = doubts + [f"{decision.place}: {why}." for decision, why in faults]
        for flag in row.disputes:
            row.hold(flag)
        return row, faults

    def basis(self, row: Row, item: str) -> str:
        """Return the digest of the work that a decision on this item rests on."""
        if item.startswith(PROMPT):
            answer = row.answers.get(item.removeprefix(PROMPT))
            return stamp(answer.text if answer else "")
        if item == EXTENSION:
            return ""  # It is usually given before the work comes in.
        if item in row.scores and has_homework(row.plan):
            return stamp(self.work[row.scores[item].submission])
        return stamp(*sorted({self.work[one] for one in row.registrant.submissions}))

    def lasting_names(self, plan: Plan) -> dict[str, str]:
        if id(plan) not in self._names:
            self._names[id(plan)] = items.lasting_names(plan)
        return self._names[id(plan)]

    def _sort_out(
        self, row: Row, decisions: Sequence[Decision], faults: Faults
    ) -> tuple[dict[str, list[Decision]], set[str]]:
        """Return the decisions by lasting item, and the digests of the flags found to be fine."""
        names, by_item, fine = self.lasting_names(row.plan), defaultdict(list), set[str]()
        for decision in decisions:
            item, basis = names.get(items.tidy(decision.item), ""), decision.basis
            if not basis or item != decision.item:
                item, first_basis = self._as_first_read(row, item, decision)
                basis = basis or first_basis
            if items.tidy(item) not in names:
                if basis:  # It was right once, but the student's plan no longer has that item.
                    faults.append((decision, f"{decision.item} is no longer set; remove the row"))
                else:
                    faults.append((decision, _unknown_item(decision, row.plan)))
                continue
            work, *flags_seen = basis.split() or [""]
            is_stale = item != EXTENSION and work != self.basis(row, item)
            if is_stale and not row.counted and item not in (TOTAL, EXCUSED):
                continue  # Its work was withdrawn, or was someone else's. It waits for that work.
            row.decisions.append((item, decision))
            if is_stale:
                row.stale.append(decision)
            elif item == FINE and decision.value.casefold() not in ("no", "false", "0"):
                fine.update(flags_seen)
            by_item[item].append(decision)
        for item, own in by_item.items():
            # One that was made on today's work replaces any that were made on earlier work.
            if item != COMMENT and own[1:] and (fresh := [d for d in own if d not in row.stale]):
                row.stale = [d for d in row.stale if d not in own]
                by_item[item] = fresh
        return by_item, fine

    def _chose_lost(self, registrant: Registrant, decision: Decision) -> bool:
        """Return whether staff chose a submission that has stopped being this student's."""
        theirs = any(one.key == decision.value for one in registrant.submissions)
        return bool(decision.basis and not theirs)

    def _as_first_read(self, row: Row, item: str, decision: Decision) -> tuple[str, str]:
        key = decision.id
        if any(one.key == decision.student for one in row.registrant.submissions):
            key += f" {row.registrant.ref}"  # It applies to each of the group separately.
        if item and key not in self.first_read:
            flags = map(stamp, row.flags + unread_answers(row)) if item == FINE else ()
            self.first_read[key] = item, " ".join([self.basis(row, item), *flags])
        return self.first_read.get(key, ("", ""))

    def _agreed(
        self, row: Row, by_item: Mapping[str, list[Decision]], faults: Faults, doubts: list[str]
    ) -> dict[str, Any]:
        """Return each item's value. Where staff disagree, none of their values is used."""
        agreed: dict[str, Any] = {}
        for item, own in by_item.items():
            values = {}
            for decision in own:
                try:
                    values[self.value(row, item, decision)] = decision
                except ValueError as error:
                    faults.append((decision, str(error)))
            if item == COMMENT:
                agreed[item] = list(values)
            elif len(values) == 1:
                [agreed[item]] = values
            elif values and item != FINE:
                sides = (
                    f"{d.value} ({d.by + ', ' if d.by else ''}{d.place})" for d in values.values()
                )
                doubts.append(f"Staff disagree on {label(row, item)}: {' or '.join(sides)}.")
        return agreed

    def value(self, row: Row, item: str, decision: Decision) -> Any:
        """Return what a decision sets an item to, or raise ValueError with the cause and fix."""
        text = decision.value
        if not decision.reason and item != COMMENT:
            raise ValueError("the reason is empty; say in a few words why")
        if item in row.scores:
            return items.number(text, row.scores[item].result.max_score)
        if item.startswith(PROMPT) and row.scores:
            return items.number(text, 1)
        if item == TOTAL:
            points = sum(question.points for question in row.plan.questions)
            return items.number(
                text, max(row.max_total, points + self.counting.policy.participation)
            )
        if item == EXTENSION:
            section = row.registrant.section or row.section
            return items.extension(text, self.counting.policy, section)
        if item in (EXCUSED, FINE):
            return items.yes(text)
        if item == COUNTS:
            keys = [submission.key for submission in row.registrant.submissions]
            if (key := text or decision.submission) not in keys:
                raise ValueError(f"“{key}” is not theirs; write one of {', '.join(keys) or 'none'}")
            return key
        if item != COMMENT:
            raise ValueError(f"this student has no graded work; set `{TOTAL}` instead")
        if not text:
            raise ValueError("the comment is empty; write it in the value column")
        return text

    def _apply(self, row: Row, values: dict[str, Any]) -> None:
        for item, value in values.items():
            if score := row.scores.get(item):
                score.points, score.decided = value, True
            elif item.startswith(PROMPT):
                _answer(row, item.removeprefix(PROMPT)).mark = value
        self.counting.add_up(row)
        row.comments = values.get(COMMENT, [])
        if TOTAL in values:
            row.status, row.total, row.total_decided = "graded", values[TOTAL], True
            row.late_penalty = 0
            row.flags = [
                f for f in row.flags if not f.startswith(("Unreadable:", "Error:", "Late"))
            ]
        if values.get(EXCUSED):
            row.status, row.total = "excused", None


def _answer(row: Row, key: str) -> WrittenAnswer:
    """Staff may also mark an answer that was given somewhere else than in its cell."""
    if key not in row.answers:
        [(number, prompt)] = [one for one in row.plan.prompts.items() if one[1].key == key]
        row.answers[key] = WrittenAnswer(number, prompt, "", row.counted[0], True, row.days_late)
    return row.answers[key]


def label(row: Row, item: str) -> str:
    """Return a lasting item as the student's plan numbers it today, such as "q2"."""
    names = {question.folder: question.name for question in row.plan.questions}
    names |= {PROMPT + prompt.key: PROMPT + n for n, prompt in row.plan.prompts.items()}
    return names.get(item, item)


def describe(row: Row, item: str, decision: Decision) -> str:
    """Return a decision in a few words, such as "q2: 9"."""
    if item == FINE:
        return "looked, it is fine"
    return ": ".join(filter(None, (label(row, item), decision.value or decision.submission)))


def _unknown_item(decision: Decision, plan: Plan) -> str:
    questions = [question.name for question in plan.questions]
    known = [" to ".join(dict.fromkeys(questions[:1] + questions[-1:]))]
    known += [PROMPT + number for number in list(plan.prompts)[:1]]
    return f"“{decision.item}” is not an item; use {', '.join([*known, *items.WORDS])}"

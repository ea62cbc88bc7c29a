"""Chooses the work that counts for a student, and applies the course's policy to it."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache

from tastelab.autograder.outline import Outline, Plan
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.policy import Policy
from tastelab.gradebook.rows import QuestionScore, Registrant, Row, WrittenAnswer

# A new due date, more time, or "yes" for no penalty however late.
Extension = datetime | timedelta | bool
MIN_WORDS, MIN_LETTERS, MAX_REPEATS = 3, 12, 2
_FILLER = """a about am an answer are asdf at bla blah but can cannot clue d did didn didnt do does
don dont dunno finish get goes had have here how i idea idk im ipsum is it know later lol lorem m
me my na no none not nothing of ok one out question ran really run same see skip skipped so sorry
sure t tbd test that the this time to todo understand unsure was we what why write yes yet your"""
FILLER = frozenset(_FILLER.split())


@lru_cache(maxsize=2**14)
def is_thin(text: str, prompt: str = "") -> bool:
    """Return whether an answer says too little to count unread, as "idk" and "x" do."""
    words = set(re.findall(r"[^\W_]+", text.casefold()))
    if words <= FILLER or text.strip() == prompt.strip():
        return True
    if len(words) >= MIN_WORDS:
        return all(len(word) < 2 for word in words)
    # Some languages put no spaces between words, so a few long "words" may be a sentence.
    letters = "".join(words)
    return len(letters) < MIN_LETTERS or (len(words) == 1 and letters.isascii())


@dataclass
class Counting:
    outline: Outline
    policy: Policy

    def row(self, registrant: Registrant, extension: Extension = False, chosen: str = "") -> Row:
        """Return the student's row. `chosen` is the key of a submission that staff made count."""
        rows = [self._row_of(registrant, one, extension) for one in registrant.submissions]
        if not rows:
            plan = self.outline.plan_of(registrant.section)
            return Row(registrant, plan, max_total=plan.max_total)
        # Of two that rank the same, the later wins.
        row, *others = sorted(rows, key=lambda one: _rank(one, chosen))[::-1] if rows[1:] else rows
        if row.scores and has_homework(row.plan) and not chosen:
            for other in others:
                self._merge(row, other)
        self.add_up(row)
        row.superseded = [
            other.counted[0] for other in others if other.counted[0] not in row.counted
        ]
        return row

    def _row_of(self, registrant: Registrant, submission: Submission, extension: Extension) -> Row:
        result = submission.result
        plan = self.outline.plan_of(result.section or registrant.section, result.plan)
        row = Row(registrant, plan, [submission], status=result.status, max_total=plan.max_total)
        section = registrant.section or result.section
        late = [self._days_late(submission, section, home, extension) for home in (False, True)]
        row.days_late = late[has_homework(plan)]
        if result.status != "graded":
            return row
        results = {one.name: one for one in result.questions}
        for question in plan.questions:
            if one := results.get(question.name):
                days = late[question.when == "home"]
                row.scores[question.folder] = QuestionScore(
                    question, one, submission, one.score, days
                )
        texts = list(result.answers.values())
        for number, prompt in plan.prompts.items():
            if text := result.answers.get(number):
                thin = is_thin(text, prompt.text) or texts.count(text) > MAX_REPEATS
                days = late[prompt.when == "home"]
                row.answers[prompt.key] = WrittenAnswer(
                    number, prompt, text, submission, thin, days
                )
        if len(registrant.submissions) > 1:
            self.add_up(row)  # To be ranked.
        return row

    def _days_late(self, one: Submission, section: str, at_home: bool, extension: Extension) -> int:
        if extension is True:
            return 0
        due = self.policy.due_for(section, at_home)
        if isinstance(extension, datetime):
            due = max(due or extension, extension)
        elif due and extension:
            due += extension
        if due and (handed_in := self.handed_in(one)):
            return self.policy.days_late(handed_in, due)
        return int(one.late and not extension)  # The platform says that it is late, but not how.

    def handed_in(self, submission: Submission) -> datetime | None:
        try:
            return self.policy.moment(submission.time) if submission.time else None
        except (ValueError, OverflowError):
            return None

    def _merge(self, row: Row, other: Row) -> None:
        """Take each question and answer from `other` if it is better there."""

        def kept(part: QuestionScore | WrittenAnswer) -> float:
            return 1 - self.policy.share_lost(part.days_late)

        def worth(score: QuestionScore) -> tuple[float, bool, bool]:
            state = score.result.state
            return score.points * kept(score), state == "right", state != "not started"

        for question in row.plan.questions:
            mine, theirs = row.scores.get(question.folder), other.scores.get(question.folder)
            # The other hand-in may follow a plan that numbers or weighs the question differently.
            comparable = theirs and theirs.question.points == question.points
            if theirs and mine and comparable and worth(theirs) > worth(mine):
                theirs.question, row.scores[question.folder] = question, theirs
        for number, prompt in row.plan.prompts.items():
            own, new = row.answers.get(prompt.key), other.answers.get(prompt.key)
            if new and (not own or new.credit * kept(new) > own.credit * kept(own)):
                new.number, row.answers[prompt.key] = number, new
        parts: list[QuestionScore | WrittenAnswer] = [*row.scores.values(), *row.answers.values()]
        if any(part.submission is other.counted[0] for part in parts):
            row.counted.append(other.counted[0])

    def add_up(self, row: Row) -> None:
        """Work out the row's total from its scores and marks."""
        required, share_lost = row.required_prompts, self.policy.share_lost
        on_offer = self.policy.participation if required else 0
        scores = row.scores.values()
        if not scores:
            row.max_total = row.plan.max_total + on_offer
            return
        answers = [row.answers[prompt.key] for prompt in required if prompt.key in row.answers]
        each = on_offer / (len(required) or 1)
        parts = [(score.points, score.days_late) for score in scores]
        parts += [(each * answer.credit, answer.days_late) for answer in answers]
        row.participation = round(sum(answer.credit for answer in answers), 4)
        row.participation_points = round(each * row.participation, 4)
        row.days_late = max((days for points, days in parts if points), default=row.days_late)
        row.late_penalty = round(
            sum(points * share_lost(days) for points, days in parts if days), 4
        )
        row.total = round(sum(points for points, _ in parts) - row.late_penalty, 4)
        due = sum(score.result.max_score for score in scores if score.question.when != "extra")
        row.max_total = round(due + on_offer, 4)


def has_homework(plan: Plan) -> bool:
    return any(q.when == "home" for q in plan.questions) or any(
        prompt.when == "home" for prompt in plan.prompts.values()
    )


def _rank(row: Row, chosen: str) -> tuple[float, ...]:
    """The highest score counts, so being named in a poor notebook costs nothing.

    Work that the grader failed on may be the best, and a zero never replaces an unreadable upload.
    """
    [submission] = row.counted
    uploaded = any(c.uploaded for c in row.registrant.claims if c.submission is submission)
    failed, unread = row.status == "error", row.status == "unreadable"
    on_time, answered = not row.days_late, len(row.answers)
    return submission.key == chosen, failed, row.total or 0, unread, on_time, answered, uploaded

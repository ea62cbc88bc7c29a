"""Says why a person should look at a row."""

from tastelab.gradebook.counting import Counting, has_homework
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.register import Register
from tastelab.gradebook.rows import Row, outcome

MAX_GROUP = 3


def raise_flags(row: Row, register: Register, counting: Counting) -> None:
    """Add the row's flags. Those that put its score in doubt also hold it back."""
    registrant = row.registrant
    for one in row.counted:
        row.flags += _problems(one) + _membership(row, one, register)
    if submission := row.submission:
        row.flags += _lateness(row, counting) + _rivals(row, submission, register)
        listed, used = row.person.section, submission.result.section
        checked = listed and used and any(register.enrolled.values())
        if checked and used not in register.enrolled.get(listed, []):
            row.flags.append(f"Wrong section: the notebook is {used}'s; the roster says {listed}.")
    for claim in registrant.claims:
        if claim.doubt:
            (row.hold if claim.submission in row.counted else row.flags.append)(claim.doubt)
    row.flags += registrant.flags
    if row.counted and registrant.may_have > sum(score.points for score in row.scores.values()):
        row.hold("Better work that is matched to nobody may be theirs.")


def unread_answers(row: Row) -> list[str]:
    """Return a flag if points wait on answers that are too slight to count unread."""
    waiting = [row.answers.get(prompt.key) for prompt in row.required_prompts]
    if any(answer and answer.thin and answer.mark is None for answer in waiting):
        return ["A very short written answer earns no points until it is marked."]
    return []


def _problems(submission: Submission) -> list[str]:
    result = submission.result
    failure = [] if result.status == "graded" else [f"{result.status.title()}: {result.reason}"]
    return failure + result.flags + submission.flags


def _lateness(row: Row, counting: Counting) -> list[str]:
    """Lateness needs nobody's attention when the course's rule has dealt with it."""
    late = [score.submission for score in row.scores.values() if score.days_late and score.points]
    late += [answer.submission for answer in row.answers.values() if answer.days_late]
    if not (late or row.days_late):
        return []
    if not counting.policy.late_per_day:
        return ["Late."]
    has_date = counting.policy.due or counting.policy.home_due
    if has_date and all(map(counting.handed_in, late or row.counted)):
        return []
    return ["Late, but it is not known by how much, so it counts as one day."]


def _membership(row: Row, counted: Submission, register: Register) -> list[str]:
    own, flags = [claim for claim in row.registrant.claims if claim.submission is counted], []
    if own and counted.result.members and not any(claim.typed for claim in own):
        flags.append(f"On the {counted.platform} submission, but not in its group cell.")
    if own and counted.platform == "Gradescope" and not any(claim.uploaded for claim in own):
        flags.append("In the group cell, but not on the Gradescope submission.")
    if len(group := register.groups[counted]) > MAX_GROUP:
        flags.append(f"A group of {len(group)}.")
    return flags


def _rivals(row: Row, counted: Submission, register: Register) -> list[str]:
    """A group's own resubmission needs nobody's attention, nor does homework with other people."""
    flags = []
    for other in row.superseded:
        if other.result.status != "graded":
            flags.append(f"Also handed in {outcome(other)}.")
        elif has_homework(row.plan):
            continue
        elif set(register.groups[other]) != set(register.groups[counted]):
            flags.append(f"Conflict: also in {outcome(other)}, with a different group.")
        elif counted.late and row.days_late and not other.late:
            flags.append(f"On time: {outcome(other)}.")
    return flags

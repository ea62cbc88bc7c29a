"""What the class report says. Everything is counted in students, by the work that counts."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tastelab.autograder.outline import Outline
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.rows import Row

N_BINS = 10
Groups = dict[Submission, list[Row]]


@dataclass
class Cohort:
    """The graded students of one section, or of the whole class."""

    title: str
    totals: list[float] = field(default_factory=list)
    bins: list[int] = field(default_factory=lambda: [0] * N_BINS)
    states: Counter[tuple[str, str]] = field(default_factory=Counter)  # By question and state.

    @property
    def median(self) -> float:
        return statistics.median(self.totals)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.totals)


@dataclass
class Misconception:
    question: str
    title: str
    groups: Groups = field(default_factory=dict)

    @property
    def n_students(self) -> int:
        return sum(map(len, self.groups.values()))


def groups_of(rows: list[Row]) -> Groups:
    groups = defaultdict(list)
    for row in rows:
        if row.submission:
            groups[row.submission].append(row)
    return dict(sorted(groups.items(), key=lambda group: group[0].key))


def cohorts(groups: Groups, outline: Outline) -> list[Cohort]:
    """The class, then its sections if there are several. None is empty."""
    everyone = Cohort("Whole class")
    sections = {name: Cohort(f"Section {name}") for name in outline.sections}
    unknown = Cohort("Section unknown")
    for submission, rows in groups.items():
        if (result := submission.result).status == "graded":
            share = result.total / (outline.max_total or 1)
            for cohort in (everyone, sections.get(result.section, unknown)):
                cohort.totals += [result.total] * len(rows)
                cohort.bins[min(int(round(share * N_BINS, 6)), N_BINS - 1)] += len(rows)
                for question in result.questions:
                    cohort.states[question.name, question.state] += len(rows)
    found = [cohort for cohort in (everyone, *sections.values(), unknown) if cohort.totals]
    return found if len(found) > 2 else found[:1]


def misconceptions(groups: Groups) -> list[Misconception]:
    """The most common first."""
    found: dict[tuple[str, str], Misconception] = {}
    for submission, rows in groups.items():
        for question in submission.result.questions:
            for title in question.mistakes:
                key = question.name, title
                found.setdefault(key, Misconception(*key)).groups[submission] = rows
    return sorted(found.values(), key=lambda one: (-one.n_students, one.question, one.title))


def answers(groups: Groups, number: str) -> list[tuple[str, Groups]]:
    """Each different answer to a prompt with those who gave it, the most repeated first."""
    found: defaultdict[str, Groups] = defaultdict(dict)
    for submission, rows in groups.items():
        if text := submission.result.answers.get(number):
            found[text][submission] = rows
    return sorted(found.items(), key=lambda answer: -len(answer[1]))


def reasons(rows: list[Row]) -> dict[str, list[Row]]:
    """Each flag on a group's rows with those whom it is about, or none if it is about all."""
    found = defaultdict(list)
    for row in rows:
        for flag in row.flags:
            found[flag].append(row)
    return {flag: about if len(about) < len(rows) else [] for flag, about in found.items()}

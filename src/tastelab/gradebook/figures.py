"""What the class report says. Everything is counted in students, by the work that counts."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from tastelab.autograder.outline import Outline, Prompt, Question
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.rows import Row

N_BINS = 10
Groups = dict[Submission, list[Row]]


@dataclass
class Topic:
    """A question or a prompt, which may have a different number in each plan."""

    part: Question | Prompt
    numbers: dict[str, str] = field(default_factory=dict)  # By the plan's name.
    whens: set[str] = field(default_factory=set)

    def add(self, plan: str, number: str, when: str) -> None:
        self.numbers[plan] = number
        self.whens.add(when)

    @property
    def number(self) -> str:
        """Its number, or "" if the plans disagree."""
        return "".join(same) if len(same := set(self.numbers.values())) == 1 else ""

    @property
    def label(self) -> str:
        """Its number or, if the plans disagree, each plan's, as in "2 (full) or 1 (hour)"."""
        each = (f"{number} ({plan})" for plan, number in sorted(self.numbers.items()))
        return self.number or " or ".join(each)


@dataclass
class Misconception:
    folder: str
    title: str
    groups: Groups = field(default_factory=lambda: defaultdict(list))

    @property
    def n_students(self) -> int:
        return sum(map(len, self.groups.values()))


@dataclass
class SameAnswer:
    """One answer to a prompt, with everyone who gave it. Only spaces and capitals may differ."""

    text: str
    plain: str  # In lower case, with single spaces.
    groups: Groups = field(default_factory=lambda: defaultdict(list))

    @property
    def rows(self) -> list[Row]:
        return [row for rows in self.groups.values() for row in rows]


class Cohort:
    """The students of one section, or of the whole class."""

    def __init__(self, title: str, rows: list[Row]) -> None:
        self.title, self.rows = title, rows
        self.statuses = Counter(row.status for row in rows)
        self.submissions = {one for row in rows for one in row.registrant.submissions}
        self.questions, self.prompts = topics(rows)
        graded = [(row.total, row) for row in rows if row.total is not None]
        self.graded = [row for _, row in graded]
        totals = [total for total, _ in graded] or [0]
        self.median, self.mean = statistics.median(totals), statistics.fmean(totals)
        most = {row.max_total for row in self.graded}
        self.max_total = most.pop() if len(most) == 1 else None  # None if the plans differ.
        shares = [total / (row.max_total or 1) for total, row in graded]
        tenths = Counter(min(int(round(share * N_BINS, 6)), N_BINS - 1) for share in shares)
        self.bins = [tenths[n] for n in range(N_BINS)]
        if self.max_total is None and shares:
            self.median, self.mean = 100 * statistics.median(shares), 100 * statistics.fmean(shares)
        self.states: defaultdict[str, Counter[str]] = defaultdict(Counter)  # By question's folder.
        for row in self.graded:
            for folder, score in row.scores.items():
                full = score.decided and score.points >= score.result.max_score > 0
                self.states[folder]["right" if full else score.result.state] += 1

    def misconceptions(self) -> list[Misconception]:
        """Return them with the most common first."""
        found: dict[tuple[str, str], Misconception] = {}
        for row in self.graded:
            for folder, score in row.scores.items():
                for title in score.result.mistakes:
                    one = found.setdefault((folder, title), Misconception(folder, title))
                    one.groups[score.submission].append(row)
        return sorted(found.values(), key=lambda one: (-one.n_students, one.folder, one.title))


def cohorts(rows: list[Row], outline: Outline) -> list[Cohort]:
    """Return the class, and then its sections if there are several."""
    sections: dict[str, list[Row]] = {name: [] for name in (*outline.sections, "")}
    for row in rows:
        sections.get(row.section, sections[""]).append(row)
    parts = [Cohort(f"Section {name or 'unknown'}", own) for name, own in sections.items() if own]
    return [Cohort("Whole class", rows), *(parts if len(parts) > 1 else [])]


def topics(rows: Iterable[Row]) -> tuple[dict[str, Topic], dict[str, Topic]]:
    """Return the questions and the prompts of these students' plans, by their lasting names."""
    questions: dict[str, Topic] = {}
    prompts: dict[str, Topic] = {}
    for plan in {id(row.plan): row.plan for row in rows}.values():
        for question in plan.questions:
            topic = questions.setdefault(question.folder, Topic(question))
            topic.add(plan.name, question.name, question.when)
        for number, prompt in plan.prompts.items():
            prompts.setdefault(prompt.key, Topic(prompt)).add(plan.name, number, prompt.when)
    return questions, prompts


def answers(rows: Iterable[Row], key: str) -> list[SameAnswer]:
    """Return each different answer to a prompt, the most repeated first."""
    found: dict[str, SameAnswer] = {}
    for row in rows:
        if (answer := row.answers.get(key)) and answer.text:
            plain = " ".join(answer.text.casefold().split())
            if plain not in found:
                found[plain] = SameAnswer(answer.text, plain)
            found[plain].groups[answer.submission].append(row)
    # Equally common ones go by their text, since the order of the rows would give names away.
    return [found[plain] for plain in sorted(found, key=lambda p: (-len(found[p].groups), p))]


def groups_of(rows: Iterable[Row]) -> Groups:
    groups = defaultdict(list)
    for row in rows:
        if row.submission:
            groups[row.submission].append(row)
    return dict(sorted(groups.items(), key=lambda group: group[0].key))


def public_flags(row: Row) -> list[str]:
    """Return a row's flags for the report, which is projected and so quotes no decision."""
    own = [flag for flag in row.flags if flag not in row.disputes]
    return own + ["A decision by staff needs another look."] * bool(row.disputes)


def reasons(rows: list[Row], public: bool = False) -> dict[str, list[Row]]:
    """Return each flag of a group with those whom it is about, or none if it is about all."""
    found = defaultdict(list)
    for row in rows:
        for flag in public_flags(row) if public else row.flags:
            found[flag].append(row)
    return {flag: about if len(about) < len(rows) else [] for flag, about in found.items()}

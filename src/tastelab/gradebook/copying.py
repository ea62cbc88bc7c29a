"""Finds prose and code that different groups share, for staff to read side by side.

Each answer is cut into overlapping runs of a few words or symbols. Two answers are alike if
most of the shorter one's runs are in the other. That alone proves nothing, since right answers
look alike. So only runs that are rare in the class and were not handed out count as evidence,
and a pair is shown only when it has a lot of them.
"""

import json
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path

from tastelab.autograder.outline import Outline
from tastelab.gradebook.exports import Submission

# The evidence that a pair needs, in rare runs. docs/handing-back.md gives the margins.
ONE_ANSWER, SEVERAL_ANSWERS = 20, 32
ONE_FUNCTION, SEVERAL_FUNCTIONS = 80, 110
SHORT_FUNCTION = 20  # Below this, there are too few ways to write a function for it to count.
ODD_WORDS = 5  # Alike code is also shown if it has this many words that others do not use.

_WORD = re.compile(r"[^\W\d_]+|\d+")
_REMARK = re.compile(r'"""(?s:.*?)"""|#.*')
_SYMBOL = re.compile(r"\.?\w+\(?|\S")
_KEPT_NAMES = frozenset(keyword.kwlist)
Runs = frozenset[int]


@dataclass(frozen=True)
class Passage:
    item: str  # Such as "q2" or "prompt 3", as the first submission numbers it.
    first: str
    second: str


@dataclass(frozen=True)
class Shared:
    """What two groups have in common. It is never a verdict, and it changes no score."""

    first: str  # The submissions' keys.
    second: str
    passages: list[Passage]

    def __str__(self) -> str:
        items = ", ".join(passage.item for passage in self.passages)
        return f"{self.first} and {self.second} have much the same text in {items}."


@dataclass(frozen=True, eq=False)
class _Answer:
    submission: Submission
    group: int
    item: str
    text: str


@dataclass(frozen=True)
class _Match:
    first: _Answer
    second: _Answer
    evidence: int


def handed_out(course: Path) -> list[str]:
    """Return the text that the course itself wrote: its notebooks and its right answers.

    Those are the natural answers, at which groups arrive independently. The simulated class is
    made of them too.
    """
    texts = set()
    for questions in (Path(__file__).parents[1] / "activity/questions", course / "questions"):
        paths = questions.glob("*/alternatives.py")
        texts |= {path.read_text(encoding="utf-8", errors="replace") for path in paths}
    for folder in ("notebooks", "solutions"):
        for path in (course / folder).glob("*.ipynb"):
            with suppress(OSError, ValueError, LookupError, TypeError):
                for cell in json.loads(path.read_bytes())["cells"]:
                    texts.add(re.sub(r"\S{200,}", "", "".join(cell["source"])))
    return sorted(texts)


def find_shared(
    groups: Mapping[Submission, Iterable[Hashable]],
    outline: Outline,
    course_text: Iterable[str] = (),
) -> list[Shared]:
    """Return one entry for each two groups that share enough to be worth a look.

    `groups` gives each submission's students. `course_text` is what `handed_out` returns.
    """
    numbers = _number_groups(groups)
    prose, code = defaultdict(list), defaultdict(list)
    given = list(course_text)
    for submission, group in numbers.items():
        result = submission.result
        plan = outline.plan_of(result.section, result.plan)
        folders = {question.name: question.folder for question in plan.questions}
        for number, text in result.answers.items():
            key = plan.prompts[number].key if number in plan.prompts else number
            prose[key].append(_Answer(submission, group, f"prompt {number}", text))
        for question in result.questions:
            answer = _Answer(submission, group, question.name, question.code)
            if question.state != "not started":
                code[folders.get(question.name, question.name)].append(answer)
            else:
                given.append(question.code)
    plans = (*(section.plan for section in outline.sections.values()), *outline.plans.values())
    given = list({*given, *(prompt.text for plan in plans for prompt in plan.prompts.values())})

    n_groups = len(set(numbers.values()))
    found: defaultdict[tuple[Submission, Submission], list[_Match]] = defaultdict(list)
    for pair, matches in _alike(prose, given, _prose_runs, 0.6, min(max(3, n_groups // 5), 25)):
        evidence = [match.evidence for match in matches]
        if max(evidence) >= ONE_ANSWER or sum(evidence) >= SEVERAL_ANSWERS:
            found[pair] += matches
    is_odd = _odd_words(code, given)
    for pair, matches in _alike(code, given, _code_runs, 0.85, 3 + n_groups // 100):
        if pair in found or _is_distinctive(matches, is_odd):
            found[pair] += matches

    fullest = {}  # A group that handed in twice is shown once.
    for pair in sorted(found, key=lambda pair: sum(match.evidence for match in found[pair])):
        fullest[frozenset(map(numbers.get, pair))] = pair
    return [
        Shared(one.key, two.key, [Passage(m.first.item, m.first.text, m.second.text) for m in own])
        for one, two in sorted(fullest.values(), key=lambda pair: (pair[0].key, pair[1].key))
        if (own := found[one, two])
    ]


def _is_distinctive(matches: list[_Match], is_odd: Callable[[str], bool]) -> bool:
    """Return whether two groups' alike functions are more than right answers have in common."""
    evidence = [match.evidence for match in matches if match.evidence >= SHORT_FUNCTION]
    words = {match: (_words(match.first.text), _words(match.second.text)) for match in matches}
    odd = {word for ours, theirs in words.values() for word in ours & theirs if is_odd(word)}
    return (
        (len(evidence) > 2 and sum(evidence) >= SEVERAL_FUNCTIONS)
        or any(m.evidence >= ONE_FUNCTION and ours == theirs for m, (ours, theirs) in words.items())
        or len(odd) >= ODD_WORDS
    )


def _number_groups(groups: Mapping[Submission, Iterable[Hashable]]) -> dict[Submission, int]:
    """Give one number to all submissions that are linked by students, in the order of their keys.

    Partners' homework repeats their class work, so it is linked through that hand-in.
    """
    parents: dict[Hashable, Hashable] = {}

    def root(node: Hashable) -> Hashable:
        while node in parents:
            node = parents[node]
        return node

    for submission, students in groups.items():
        for student in students:
            if (theirs := root(student)) != (ours := root(submission)):
                parents[theirs] = ours
    numbers: dict[Hashable, int] = {}
    ordered = sorted(groups, key=lambda submission: submission.key)
    return {one: numbers.setdefault(root(one), len(numbers)) for one in ordered}


def _alike(
    answers: Mapping[str, list[_Answer]],
    given: list[str],
    runs_of: Callable[[str], Runs],
    likeness: float,
    max_groups: int,
) -> Iterable[tuple[tuple[Submission, Submission], list[_Match]]]:
    """Return the answers that are alike, by pair. A run is rare if at most `max_groups` have it."""
    known = frozenset().union(*map(runs_of, given))
    own_runs = cache(lambda text: runs_of(text) - known)
    found = defaultdict(list)
    for item in answers.values():
        for (one, two), evidence in _rare_runs_in_common(item, own_runs, max_groups):
            ours, theirs = own_runs(one.text), own_runs(two.text)
            if len(ours & theirs) >= likeness * min(len(ours), len(theirs)):
                found[one.submission, two.submission].append(_Match(one, two, evidence))
    return found.items()


def _rare_runs_in_common(
    answers: list[_Answer], runs_of: Callable[[str], Runs], max_groups: int
) -> Iterator[tuple[tuple[_Answer, _Answer], int]]:
    """Yield the pairs of answers to one item that share several rare runs, and how many."""
    holders = defaultdict(list)
    for answer in answers:
        for run in runs_of(answer.text):
            holders[run].append(answer)
    counts = Counter[tuple[_Answer, _Answer]]()
    for alike, n_runs in Counter(tuple(own) for own in holders.values() if len(own) > 1).items():
        if len({answer.group for answer in alike}) <= max_groups:
            for pair in combinations(alike, 2):
                counts[pair] += n_runs
    return ((pair, n) for pair, n in counts.items() if n > 2 and pair[0].group != pair[1].group)


def _odd_words(code: Mapping[str, list[_Answer]], given: list[str]) -> Callable[[str], bool]:
    """Return a test for the names and comment words that only two or three groups use."""
    used: defaultdict[int, set[str]] = defaultdict(set)
    for answers in code.values():
        for answer in answers:
            used[answer.group] |= _words(answer.text)
    n_users = Counter(word for words in used.values() for word in words)
    known = _KEPT_NAMES.union(*map(_words, given))
    return lambda word: n_users[word] <= 3 and word not in known


def _words(code: str) -> set[str]:
    """Return the longer words that the writer chose. A library chose those after a dot."""
    return set(re.findall(r"(?<![.a-z])[a-z]{4,}(?![a-z(=])", code.lower()))


def _prose_runs(text: str) -> Runs:
    return _runs(_WORD.findall(text.casefold()), 3)


def _code_runs(code: str) -> Runs:
    """Leave out comments and the names of variables, which are the first things to be changed."""
    symbols = _SYMBOL.findall(_REMARK.sub("", code))
    return _runs(["v" if s.isidentifier() and s not in _KEPT_NAMES else s for s in symbols], 8)


def _runs(parts: list[str], length: int) -> Runs:
    return frozenset(map(hash, zip(*(parts[n:] for n in range(length)))))

"""Looks for a small edit to the student's code that makes the public examples pass."""

import ast
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .additions import Additions
from .calls import Outcome
from .cases import Example
from .edits import Edit, edits
from .slips import MOVES, Slip
from .source import Source
from .steps import flat
from .tracing import Tracer, numbers
from .trials import Bench, Program, Variants
from .values import same

MIN_GAIN, MIN_SHARE = 4, 0.4  # Of the failing examples, how many a partial repair must fix.
MAX_HOPEFUL = 10  # How many edits that help on the small examples are tried on all.
SETTING_UP = 60  # Starting a new search costs about as much as this many runs.
_WORDS = re.compile(r"(?<![.\w])(?!np\b)[^\W\d]\w*(?![\w(])")


@dataclass
class Lead:
    """An edit that is no full repair, but brings the results closer."""

    edit: Edit
    gain: int  # How many more small examples pass.
    closeness: tuple[float, ...]
    mistake: str = ""  # The known mistake whose results the edited code gives.
    is_partial: bool = False  # It fixes so many examples that this cannot be chance.


class Search:
    def __init__(
        self, bench: Bench, source: Source, examples: list[Example], failing: dict[Example, Outcome]
    ) -> None:
        self.bench, self.source, self.examples, self.failing = bench, source, examples, failing
        known = bench.function.given
        # In a filled-in stub, the lines that came finished. They are right.
        self.given = {s for s in source.statements if source.checksum(s) in known}
        self.is_filled = len(self.given) >= 0.6 * len(known)
        if not self.is_filled:
            self.given = set()
        self.variants, self.tracer = Variants(bench, source), Tracer(bench, source)
        self.probe, self.agrees = next(iter(failing)), bench.function.agrees
        self.trace = self.tracer.trace(self.probe)
        self.params = self.tracer.params[: len(self.probe.args)]
        self.leads: dict[Any, Lead] = {}
        self.outcome = self.trace.outcome
        self._start = self._closeness(self.outcome)
        self._mistakes = {
            title: _total(self.probe.mistakes.get(title, self.probe.expected))
            for title in bench.function.mistakes
            if any(e.mistakes.get(title) is not None for e in examples if not e.edge)
        }
        self._tried: set[Any] = set()
        self._swaps: dict[Any, list[Edit]] = {}

    def candidates(self, rank: int, statements: Collection[Any]) -> Iterator[Edit]:
        """Yield the edits of one rank in these statements, then each made in all like places."""
        source, found = self.source, []
        for statement in source.statements:
            if statement in statements and statement not in self._swaps:
                self._swaps[statement] = list(map(self._ranked, edits(source, [statement])))
        own = [e for s in source.statements for e in self._swaps.get(s, []) if e.rank == rank]
        own.sort(key=lambda edit: edit.slip is Slip.NAME)
        added = Additions(source, self.trace).edits(rank, statements) if rank > 1 else ()
        for group in (own, added):
            for edit in group:
                statement = source.statement_of(edit.node)
                if statement in statements and (statement not in self.given or edit.slip in MOVES):
                    found.append(edit)
                    yield edit
        yield from _repeated(source, found)

    def _ranked(self, edit: Edit) -> Edit:
        """Put off swapping a name for one that holds another kind of thing."""
        if edit.slip is not Slip.NAME or not (values := self.trace.values.get(edit.node)):
            return edit
        old, new = numbers(values[-1]), numbers(self.trace.variables.get(edit.changes[0][1]))
        if old is None or new is None:
            return edit._replace(rank=4)
        alike = old.ndim == new.ndim and (old.dtype == bool) == (new.dtype == bool)
        return edit if alike else edit._replace(rank=3)

    def repair(self, rank: int, statements: Collection[Any]) -> Edit | None:
        """Return the first edit of this rank that makes every example pass."""
        return self.first(self.candidates(rank, statements), self.probe)

    def first(self, candidates: Iterable[Edit], probe: Example) -> Edit | None:
        for edit in candidates:
            key = probe, edit.changes
            if key in self._tried:
                continue
            self._tried.add(key)
            program = self.variants.edited(edit)
            if program and self._is_repair(edit, program, probe):
                return edit
        return None

    def _is_repair(self, edit: Edit, program: Program, probe: Example) -> bool:
        """Try an edit on one failing example, and go on only if that looks hopeful."""
        outcome = self.bench.run(program, probe)
        if outcome.error:
            return False
        total, gain = _total(outcome.value), 0
        closeness = self._closeness(outcome, probe)
        passed = closeness[-1] > -0.01 and self.agrees(outcome, probe.expected)
        if passed or (self._start[0] == closeness[0] and closeness[1] > self._start[1]):
            gain, passed = self.gain(program, [e for e in self.examples if e.shown or e is probe])
            others = (e for e in self.examples if not e.shown)
            if passed and all(self.agrees(self.bench.run(program, e), e.expected) for e in others):
                return not self.erases(edit)
        mistake = self._mistake(program, total, gain) if probe is self.probe and gain >= 0 else ""
        if gain > 0:
            self.leads[edit.changes] = Lead(edit, gain, closeness, mistake)
        elif gain == 0 and probe is self.probe and (mistake or closeness != self._start):
            # Of the edits that give one result, the first is the likeliest.
            self.leads.setdefault((mistake, f"{total:.5g}"), Lead(edit, 0, closeness, mistake))
        return False

    def erases(self, edit: Edit) -> bool:
        """Return whether an edit leaves a variable always empty or zero, or a new term makes NaN.

        Such an edit switches off the code that uses the variable, which is where the bug is.
        """
        names = self.source.writes(self.source.statement_of(edit.node))
        after = Tracer(self.bench, Source(edit.apply(self.source))) if names else self.tracer

        def is_erased(tracer: Tracer, name: str) -> bool:
            for example in (self.probe, *(e for e in self.examples if e.shown)):
                stored = tracer.trace(example).stored
                own = [value for key in stored if key[1] == name for value in stored[key]]
                if own and ((row := flat(own)) is None or row.any()):
                    return edit.slip is Slip.TERM and row is not None and bool(np.isnan(row).any())
            return any(key[1] == name for key in tracer.trace(self.probe).stored)

        return any(is_erased(after, name) and not is_erased(self.tracer, name) for name in names)

    def gain(self, program: Program, examples: list[Example]) -> tuple[int, bool]:
        """Return on how many examples more is right than before, and whether they all pass.

        The number is -1 if anything that was right is now wrong.
        """
        gain, passed = 0, True
        for example in sorted(examples, key=lambda example: example in self.failing):
            outcome = self.bench.run(program, example)
            if self.agrees(outcome, example.expected):
                gain += example in self.failing
                continue
            if example not in self.failing:
                return -1, False
            passed, before = False, self._right_parts(self.failing[example], example)
            after = self._right_parts(outcome, example)
            if before - after:
                return -1, False
            gain += after > before and not self.failing[example].error
        return gain, passed

    def _right_parts(self, outcome: Outcome, example: Example) -> set[int]:
        parts = range(len(self.bench.function.parts))
        return {n for n in parts if self.agrees(outcome, example.expected, [n])}

    def _mistake(self, program: Program, total: float, gain: int) -> str:
        """Return the known mistake that has this program's results on every ordinary example."""
        titles = [
            title
            for title, theirs in self._mistakes.items()
            if abs(theirs - total) < 0.01 and (gain > 0 or title in self.probe.mistakes)
        ]
        ordinary = [e for e in self.examples if e.shown and not e.edge] if titles else []
        for example in reversed(ordinary):
            outcome = self.bench.run(program, example) if titles else Outcome()
            results = example.mistakes
            titles = [t for t in titles if self.agrees(outcome, results.get(t, example.expected))]
        return titles[0] if titles else ""

    def _closeness(self, outcome: Outcome, probe: Example | None = None) -> tuple[float, ...]:
        """Rank a result: first by its shape, then by how many parts are right, then by distance."""
        got, expected = outcome.value, (probe or self.probe).expected
        if outcome.error:
            return 0, 0, -math.inf
        distance = abs(_total(got) - _total(expected))
        if math.isnan(distance):
            return 1, 0, -math.inf
        if _outline(got) != _outline(expected):
            return 2, 0, -math.inf
        return 3, sum(map(same, got, expected)) if self.bench.function.parts else 0, -distance

    def best_leads(self) -> list[Lead]:
        """Return the leads, the most promising first."""
        hopeful = sorted((lead for lead in self.leads.values() if lead.gain), key=_promise)
        for lead in hopeful[:MAX_HOPEFUL]:
            program = self.variants.edited(lead.edit)
            gain, _ = self.gain(program or {}, [e for e in self.examples if not e.cpu])
            lead.is_partial = gain >= max(MIN_GAIN, MIN_SHARE * len(self.failing))
            lead.gain = gain
        return sorted((lead for lead in self.leads.values() if lead.gain >= 0), key=_promise)

    def second(self, lead: Lead) -> set[int]:
        """Look for an edit that completes a lead, and return the checksums of its statements."""
        is_strong = lead.mistake or lead.gain or lead.closeness[:2] > self._start[:2]
        ranks = [1, 2, 3] if is_strong else [1]
        source = Source(lead.edit.apply(self.source))
        program = self.bench.load(source.text)
        for example in self.examples:
            if not self.agrees(outcome := self.bench.run(program, example), example.expected):
                self.bench.runs += SETTING_UP
                after = Search(self.bench, source, self.examples, {example: outcome})
                found = (after.repair(rank, source.statements) for rank in ranks)
                edit = next(filter(None, found), None)
                places = edit.places(source) if edit else []
                return {source.checksum(source.statement_of(place)) for place in places}
        return set()


def _promise(lead: Lead) -> tuple[float, ...]:
    ranking = lead.is_partial, bool(lead.mistake), lead.gain, *lead.closeness
    return tuple(-number for number in ranking)


def _repeated(source: Source, found: list[Edit]) -> Iterator[Edit]:
    """Yield each edit made at once in all the places that look alike, or use one wrong name."""
    alike: dict[Any, list[Edit]] = defaultdict(list)
    for edit in found:
        (node, text), *more = edit.changes
        if not more and node in source.sites:
            if edit.slip is Slip.NAME:
                own = source.statement_of(node) if node.id in source.variables else None
                alike[own, node.id, text].append(edit)
            elif isinstance(node, ast.Name):
                alike[node.id, text].append(edit)
            else:
                code, around = source.code(node), type(source.parent[node])
                new = frozenset(_WORDS.findall(text)).difference(_WORDS.findall(code))
                alike[around, _WORDS.sub("", code), _WORDS.sub("", text), new].append(edit)
    for group in alike.values():
        if 1 < len({edit.node for edit in group}) == len(group):
            yield group[0]._replace(changes=tuple(edit.changes[0] for edit in group))


def _total(value: Any) -> float:
    """Return one number that stands for a result, so that most results are told apart quickly."""
    if isinstance(value, list):
        return sum(_total(part) * (1 + n / 7) for n, part in enumerate(value))
    return np.nan if value is None else value


def _outline(value: Any) -> Any:
    return [_outline(part) for part in value] if isinstance(value, list) else None

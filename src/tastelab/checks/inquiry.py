"""Tries each method of finding a bug in turn, the cheapest first, and words what it finds."""

import ast
from collections.abc import Collection
from itertools import islice
from typing import Any

from .causes import Cause, Diagnosis
from .crashes import Crash
from .departures import Comparison, Departure
from .display import lines_named, listed, quoted, show_series
from .edits import Edit
from .facts import not_a_number, plain_facts
from .known import GENERAL, NOTEBOOK_DATA
from .repairs import Lead, Search
from .slips import CRASHING, Slip
from .tracing import numbers

MAX_LEADS, MAX_SUSPECTS = 20, 3
DEPARTURE = "A step that differs from the working"


class Inquiry:
    """Adds to a diagnosis as it goes, so that nothing is lost if the time runs out."""

    def __init__(self, search: Search, diagnosis: Diagnosis) -> None:
        self.search, self.diagnosis, self.causes = search, diagnosis, diagnosis.causes
        self.source, self.bench, self.trace = search.source, search.bench, search.trace
        self.comparison = Comparison(search)
        self.crash = Crash(self.source, self.trace) if self.trace.failed else None
        ran = {self.source.statement_of(node) for node in self.trace.values}
        self.ran = {s for s in self.source.statements if s in ran or not hasattr(s, "value")}
        self.ran |= {self.crash.statement} if self.crash else set()

    def run(self) -> None:
        self._list_variables()
        if self.crash:
            self.diagnosis.operands = self.crash.describe_operands()
        if self.causes:
            return
        if self.crash and (cause := self.crash.plain_cause()):
            self.causes.append(cause)
            self._look_past(self.crash)
            return
        facts = list(islice(plain_facts(self.search, self.ran), 1))
        symptom = self.crash.symptom() if self.crash else not_a_number(self.search)
        self.causes += filter(None, [*facts, symptom])
        if self.crash and self._repaired([1], [self.crash.statement], 300, 0.15):
            return
        if symptom and not self.crash and self._lacks_a_guard():
            self._repaired([1], self.ran, 1200, 0.3)
        else:
            self._locate(facts)

    def _lacks_a_guard(self) -> bool:
        """Return whether the answer is right wherever it gives a number, and that is often."""
        failures = self.search.failing.values()
        is_rare = len(failures) < 0.8 * len(self.search.examples)
        return is_rare and all(self.search.agrees(outcome, None) for outcome in failures)

    def _locate(self, facts: list[Cause]) -> None:
        """Narrow the search with the working, then try edits. Each finding replaces the last."""
        suspects = self.source.feeding(self.crash.node) if self.crash else list(self.ran)
        departure = self.comparison.departure()
        located = departure and self._departed(departure)
        if departure and located:
            suspects, self.causes[:] = departure.statements, [located, *facts]
            if len(located.lines) == 1:
                self._repaired([1, 2, 3, 4], suspects, 1200, 0.3)
                return
        if (
            (located and self._repaired([1], suspects, 500, 0.2))
            or self._repaired([1], self.ran, 1200, 0.3)
            or self._repaired([2, 3], suspects, 900 if located else 1800, 0.25)
        ):
            return
        if not located or self.search.is_filled:
            self._first_of_two(departure, facts)
        if not self._two_bugs():
            self._repaired([4], suspects, 800, 0.1)

    def _first_of_two(self, departure: Departure | None, facts: list[Cause]) -> None:
        """Use the working to locate one bug, where no single value from it is enough."""
        found = self.comparison.first_blank() if self.search.is_filled else None
        if not found and departure:
            found = self.comparison.narrowed(departure)
        if found and (cause := self._departed(found)):
            self.causes[:] = [cause, *facts]

    def _repaired(
        self, ranks: list[int], statements: Collection[Any], runs: int, seconds: float
    ) -> bool:
        with self.bench.allowing(runs, seconds):
            for rank in ranks:
                if edit := self.search.repair(rank, statements):
                    self.causes[:] = [self._located(edit, "makes every public example pass")]
                    return True
        return False

    def _two_bugs(self) -> bool:
        """Look for an edit that is shown to fix one bug while another remains."""
        search = self.search
        is_located = not self.crash and any(cause.lines for cause in self.causes)
        with self.bench.allowing(600, 0.15):
            # On a later example, only one of the bugs may matter.
            for example in [e for e in search.failing if e.shown][1:][-2:]:
                if not any(lead.mistake or lead.gain > 1 for lead in search.leads.values()):
                    search.first(search.candidates(1, self.ran), example)
        with self.bench.allowing(1000 if is_located else 2500, 0.4):
            for lead in search.best_leads()[:MAX_LEADS]:
                if is_located and not (lead.gain or lead.mistake):
                    break
                if found := self._follow(lead):
                    self.causes[:], self.diagnosis.more = found, len(found) == 1
                    return True
        return False

    def _follow(self, lead: Lead) -> list[Cause]:
        """Return what a lead establishes, if anything."""
        edit, known, kept = lead.edit, [], False
        if lead.mistake:
            # The edit might have hidden a bug, by bringing in the known mistake itself.
            gains, loses = self.comparison.effect(edit)
            known, kept = [self._mistake(lead.mistake)], not loses and edit.slip is not Slip.EXTRA
            if kept and (gains or (self.crash and edit.slip in CRASHING)):
                return [self._located(edit, "fixes one bug"), *known]
        with self.bench.allowing(1400 if kept else 0 if lead.is_partial else 700, 0.2):
            if second := self.search.second(lead):
                # A second edit on the same line might only undo the first.
                own = self.source.statement_of(edit.node)
                others = {self.source.checksum(s) for s in self.source.statements if s is not own}
                apart = second in others
                found = self._located(edit, "is one of two that your code needs")
                return [found, *known] if kept and apart else [found]
        return [self._located(edit, "puts many more results right")] if lead.is_partial else []

    def _look_past(self, crash: Crash) -> None:
        """See whether a known mistake is waiting behind a crash whose cause is plain."""
        lines = self.causes[0].lines
        statements = [s for s in self.ran if self.source.line_of(s) in lines]
        statements += [crash.statement, self.source.statements[0]]
        with self.bench.allowing(400, 0.15):
            if any(self.search.repair(rank, statements) for rank in (1, 2)):
                return
            leads = [lead for lead in self.search.leads.values() if lead.edit.slip in CRASHING]
            titles = {lead.mistake for lead in leads if lead.mistake}
            if len(titles) == 1:
                self.causes.append(self._mistake(titles.pop()))

    def _mistake(self, title: str) -> Cause:
        return Cause(title, self.bench.function.mistakes[title])

    def _located(self, edit: Edit, effect: str) -> Cause:
        source, node = self.source, edit.node
        places = [node, *(place for place, _ in edit.changes if place in source.sites)]
        lines = list(dict.fromkeys(map(source.line_of, places)))
        branch = [source.line_of(node.body[0])] if edit.slip is Slip.SPECIAL else []
        if edit.slip is Slip.NAME and node.id not in source.variables:
            text = f"{GENERAL[NOTEBOOK_DATA]} Look at `{node.id}` on line {lines[0]}."
            return Cause(NOTEBOOK_DATA, text, lines, source.typed_line(lines[0]))
        where = f"line {lines[0]}" if len(lines) == 1 else f"each of lines {listed(lines)}"
        text, hint = f"One small change on {where} {effect}.", edit.slip.hint
        if isinstance(node, ast.expr):
            small = isinstance(node, ast.Constant | ast.Name) and source.parent[node]
            around = f" in {quoted(source.quote(small))}" if isinstance(small, ast.expr) else ""
            hint = f"Look at {quoted(source.quote(node))}{around}. {hint}"
        return Cause(edit.slip.title, text, lines + branch, source.typed_line(lines[0]), hint)

    def _departed(self, departure: Departure) -> Cause | None:
        """Word a departure from the working, unless it leaves most of the code in doubt."""
        source, given = self.source, self.search.given
        own = source.statement_of(departure.node)
        suspects = [s for s in departure.statements if s not in given]
        simple, whole = (list(filter(_computes, group)) for group in (suspects, self.ran - given))
        is_named = departure.label and not isinstance(own, ast.Return) and own not in given
        limit = min(len(whole) - 1, max(MAX_SUSPECTS * (2 if is_named else 1), len(whole) // 2))
        if not simple or len(simple) > max(limit, bool(given)):
            return None
        main = source.line_of(own if own in suspects else max(simple, key=source.line_of))
        others = sorted(set(map(source.line_of, suspects)) - {main})
        step = f"the value that the working calls `{departure.label}`"
        if is_named and departure.is_missing:
            text = f"Your code never makes {step}. With it on line {main}, the rest is right."
        else:
            if is_named:
                text = f"Line {main} does not have {step}."
                text += " With that value, the rest of your code is right." * departure.enough
            else:
                text = f"By the end of line {main}, your values differ from the working."
            if others:
                text += f" The bug is there, or in what it takes from {lines_named(others)}."
            else:
                text += " The bug is on that line, or a step is missing next to it."
        names = {n.id for s in simple for n in ast.walk(s) if isinstance(n, ast.Name)}
        for name in sorted(names.intersection(self.bench.helpers) - {*self.bench.function.helpers}):
            text += f" It may also be inside `{name}`."
        title = f"A wrong value for `{departure.label}`" if is_named else DEPARTURE
        return Cause(title, text, [main, *others], source.typed_line(main))

    def _list_variables(self) -> None:
        """Note the student's variables, and which steps of the working they agree with."""
        if not self.search.probe.shown:
            return
        last = {name: series for (_, name), series in self.trace.stored.items()}
        steps = self.comparison.steps(self.search.probe)
        for name, series in last.items():
            if all(numbers(value) is not None for value in series):
                self.diagnosis.variables[name] = show_series(series)
                # Small examples give equal values by chance, so a namesake has the first claim.
                labels = {key for key in steps.holding(series) if key == name or key not in last}
                for label in [name] if name in labels else sorted(labels):
                    if not label.startswith("#"):
                        self.diagnosis.agreeing.setdefault(label, name)


def _computes(statement: Any) -> bool:
    """Return whether a statement does more than open a block or start a total or a list."""
    parts = ast.walk(getattr(statement, "value", None) or ast.Pass())
    return not hasattr(statement, "body") and any(isinstance(part, ast.Name) for part in parts)

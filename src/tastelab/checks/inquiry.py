"""Tries each method of finding a bug in turn, the cheapest first."""

from collections.abc import Collection
from itertools import islice
from typing import Any

from .causes import Cause, Diagnosis
from .crashes import Crash
from .departures import Comparison, Departure
from .display import show_series
from .facts import not_a_number, plain_facts
from .findings import ALONE, LEAVING, PAIRED, PARTLY, TWICE, departed_at, repaired_by
from .repairs import Lead, Search
from .slips import CRASHING, Slip
from .tracing import numbers

MAX_LEADS = 20


class Inquiry:
    """Adds to a diagnosis as it goes, so that nothing is lost if the time runs out.

    Each stage is given a number of runs, and a number of seconds that only slow code reaches.
    """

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
            if self.search.probe.is_small:
                self._look_past(self.crash)
            return
        facts = list(islice(plain_facts(self.search, self.ran), 1))
        symptom = self.crash.symptom() if self.crash else not_a_number(self.search)
        self.causes += filter(None, [*facts, symptom])
        if not self.search.probe.is_small:
            return  # On a large input, a blind edit could fill the memory.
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
        located = departure and departed_at(self.search, departure, self.ran)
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
        if found and (cause := departed_at(self.search, found, self.ran)):
            self.causes[:] = [cause, *facts]

    def _repaired(
        self, ranks: list[int], statements: Collection[Any], runs: int, seconds: float
    ) -> bool:
        with self.bench.allowing(runs, seconds):
            for rank in ranks:
                if edit := self.search.repair(rank, statements):
                    self.causes[:] = [repaired_by(self.source, edit, ALONE)]
                    return True
        return False

    def _two_bugs(self) -> bool:
        """Look for an edit that is shown to help, although it is not enough alone."""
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
                if (found := self._follow(lead)) and not search.erases(lead.edit):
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
                return [repaired_by(self.source, edit, LEAVING), *known]
        with self.bench.allowing(1400 if kept else 0 if lead.is_partial else 700, 0.2):
            if second := self.search.second(lead):
                # A second edit on the same line might only undo the first.
                own = self.source.statement_of(edit.node)
                others = {self.source.checksum(s) for s in self.source.statements if s is not own}
                apart = not others.isdisjoint(second)
                found = repaired_by(self.source, edit, PAIRED if apart else TWICE)
                return [found, *known] if kept and apart else [found]
        return [repaired_by(self.source, edit, PARTLY)] if lead.is_partial else []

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

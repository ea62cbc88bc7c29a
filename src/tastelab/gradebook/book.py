"""The gradebook: the kept class, with the decisions applied to it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from tastelab.files import write_atomically
from tastelab.gradebook import items, output
from tastelab.gradebook.copying import Shared
from tastelab.gradebook.counting import Counting
from tastelab.gradebook.decisions import Decision, DecisionFiles
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.records import Records
from tastelab.gradebook.register import Register
from tastelab.gradebook.rows import Registrant, Row
from tastelab.gradebook.rulings import read_rulings
from tastelab.gradebook.settling import Faults, Settling

FIRST_READ = f"{output.KEPT}/first-read.json"
FirstRead = dict[str, tuple[str, str]]


class Gradebook:
    """Call `refresh`, with the folder's lock held, to take in the decisions as they are now."""

    def __init__(self, out: Path, records: Records) -> None:
        self.out, self.records, self.outline = out, records, records.outline
        self.files = DecisionFiles(out)
        self.kept = {one.submission.key: one for one in records.kept}
        self.simulated = any(one.simulated for one in records.kept)
        work = {one.submission: one.work for one in records.kept}
        self.settling = Settling(Counting(records.outline, records.policy), work, {})
        with suppress(OSError, msgspec.DecodeError):
            text = (out / FIRST_READ).read_bytes()
            self.settling.first_read = msgspec.json.decode(text, type=FirstRead)
        self.decisions: list[Decision] = []
        self.rows: list[Row] = []
        self.faults: Faults = []
        self.unused: list[Decision] = []  # They were right once, but their student has gone.
        self.withdrawn: dict[str, Decision] = {}  # By the submission's key.
        self.ruled: list[tuple[Decision, set[str]]] = []  # On names, with submissions' keys.
        self.register: Register
        self._unruled: Register | None = None  # The class before anyone says who a name is.
        self._structure: list[Decision] | None = None
        self._structure_faults: Faults = []
        self._notices: dict[Submission, list[str]] = {}
        self._shared: dict[Submission, list[Shared]] = {}
        self._made: dict[Registrant, tuple[list[Decision], Row]] = {}

    def refresh(self) -> None:
        """Read the decisions, and work out again the rows that they change."""
        n_read, before = len(self.settling.first_read), self.decisions
        self.decisions = self.files.read()
        if self.decisions == before and self._structure is not None:
            return
        self.faults, self.unused = [], []
        structure, by_name = [], defaultdict(list)
        for decision in self.decisions:
            if items.tidy(decision.item) in (*items.IDENTITY, items.WITHDRAWN):
                structure.append(decision)
            else:
                by_name[decision.student].append(decision)
        if structure != self._structure:
            made = {self._facts(registrant): made for registrant, made in self._made.items()}
            self._structure, self._made = structure, {}
            self._restructure(structure)
            for registrant in self.register.registrants if made else ():
                if same := made.get(self._facts(registrant)):
                    self._made[registrant] = same[0], replace(same[1], registrant=registrant)
        self.faults += self._structure_faults

        own: defaultdict[Registrant, list[Decision]] = defaultdict(list)
        for name, decisions in by_name.items():
            for registrant in self._find(name, decisions, self.faults):
                own[registrant] += decisions
        self.rows = [
            self._row(registrant, own[registrant]) for registrant in self.register.registrants
        ]
        self.faults = sorted(set(self.faults), key=lambda fault: (fault[0].file, fault[0].line))
        if len(self.settling.first_read) != n_read:
            write_atomically(self.out / FIRST_READ, msgspec.json.encode(self.settling.first_read))

    def shared_by(self, submission: Submission) -> list[Shared]:
        """Return what it has in common with other groups that are still in the class."""
        return self._shared.get(submission, [])

    def _row(self, registrant: Registrant, decisions: list[Decision]) -> Row:
        before, row = self._made.get(registrant, ([], None))
        # A held row's flags may give line numbers, which change as other rows are removed.
        if not row or row.held or not _same(before, decisions):
            more = [flag for one in registrant.submissions for flag in self._notices.get(one, [])]
            row, faults = self.settling.row(registrant, decisions, self.register, more)
            self._made[registrant] = decisions, row
            self.faults += faults
        return row

    def _facts(self, registrant: Registrant) -> tuple[object, ...]:
        """Return all that a row is made from, apart from its decisions."""
        facts: list[object] = [
            registrant.person,
            registrant.ref,
            registrant.may_have,
            *registrant.flags,
        ]
        facts += [(c.submission, c.doubt, c.typed, c.uploaded) for c in registrant.claims]
        for one in registrant.submissions:
            facts += [one, *self._notices.get(one, ()), *(s.ref for s in self.register.groups[one])]
        return tuple(facts)

    def _find(self, name: str, decisions: Sequence[Decision], faults: Faults) -> list[Registrant]:
        try:
            if found := self.register.find(name):
                return found
            why = f"no student has the id or email “{name}”; copy it from {output.GRADES}"
        except ValueError as error:
            faults += [(decision, str(error)) for decision in decisions]
            return []
        for decision in decisions:
            if decision.basis or decision.id in self.settling.first_read:
                self.unused.append(decision)
            else:
                faults.append((decision, why))
        return []

    def _restructure(self, decisions: list[Decision]) -> None:
        """Work out again which submissions are in the class, and whose they are."""
        self._structure_faults, self._notices, self.withdrawn = [], defaultdict(list), {}
        naming = []
        for decision in decisions:
            try:
                if items.tidy(decision.item) == items.WITHDRAWN:
                    self._withdraw(decision)
                else:
                    naming.append(decision)
            except ValueError as error:
                self._structure_faults.append((decision, str(error)))
        submissions = [
            one.submission for key, one in self.kept.items() if key not in self.withdrawn
        ]
        make = partial(Register, submissions, self.records.roster.people, self.outline.sections)
        if not self._unruled or list(self._unruled.groups) != submissions:
            self._unruled = make()
        found = read_rulings(naming, self._unruled)
        self.register = make(found.rulings) if found.rulings else self._unruled
        self.ruled = found.about
        self._structure_faults += found.faults
        changed = [
            (key, f"{key} has changed since staff said who is in it.")
            for decision, keys in found.about
            for key in sorted(keys & self.kept.keys())
            if self._has_changed(key, decision)
        ]
        for key, flag in found.disputes + changed + list(self._later_versions()):
            self._notices[self.kept[key].submission].append(flag)
        self._shared, groups = defaultdict(list), self.register.groups
        for pair in self.records.shared:
            one, other = self.kept[pair.first].submission, self.kept[pair.second].submission
            if one in groups and other in groups and set(groups[one]).isdisjoint(groups[other]):
                for submission in (one, other):
                    self._shared[submission].append(pair)
                    self._notices[submission].append(str(pair))

    def _later_versions(self) -> Iterator[tuple[str, str]]:
        """Yield the key of each new version of a file that staff decided on, with a flag."""
        decided = dict.fromkeys(self.withdrawn, "it was withdrawn")
        decided |= {key: "staff said who is in it" for _, keys in self.ruled for key in keys}
        earlier: dict[str, str] = {}
        for key, one in self.kept.items():
            if key in decided and one.source:
                earlier[one.source] = key
            elif old := earlier.get(one.source):
                yield key, f"{old} has changed since {decided[old]}. The new version is {key}."

    def _has_changed(self, key: str, decision: Decision) -> bool:
        """Return whether a submission differs from the one that a decision was made on."""
        work, first_read = self.kept[key].work, self.settling.first_read
        return work != (decision.basis or first_read.setdefault(decision.id, (key, work))[1])

    def _withdraw(self, decision: Decision) -> None:
        key = decision.submission or decision.value
        if not (kept := self.kept.get(key)):
            if decision.basis or decision.id in self.settling.first_read:
                return
            raise ValueError(f"no submission is called “{key}”; copy it from {output.GRADES}")
        if not self._has_changed(key, decision):
            self.withdrawn[key] = decision
        else:
            self._notices[kept.submission].append(
                f"{key} was withdrawn, but it has changed since, so it is back."
            )


def _same(one: list[Decision], other: list[Decision]) -> bool:
    return len(one) == len(other) and all(
        a is b or (a.id, a.basis, a.by) == (b.id, b.basis, b.by) for a, b in zip(one, other)
    )

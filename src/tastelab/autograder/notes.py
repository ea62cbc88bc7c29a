"""Tells the student which of their code was skipped or repaired, by cell and line."""

from collections.abc import Iterator

from tastelab.autograder.documents import MAX_CELL
from tastelab.autograder.doubts import at_fault, newer_syntax
from tastelab.autograder.marking import Marking
from tastelab.autograder.statements import Statement

MAX_NOTES = 25


def notes_on(marking: Marking) -> list[str]:
    program = marking.program
    notes = [note for run in marking.best.values() for note in run.loader.reading.notes]
    notes += program.rescued.values()
    if marking.pretended:
        notes.append("Calls to packages that are not installed did nothing.")
    for cell in program.too_long:
        notes.append(f"Cell {cell} was not run: it is over {MAX_CELL:,} characters long.")
    events = _events(marking)
    # The same thing is said once for each cell.
    said: dict[tuple[int, str], str] = {}
    for s in sorted(events, key=lambda s: (s.cell, s.lines.start)):
        if events[s] and s.cell not in program.prose_cells:
            said.setdefault((s.cell, events[s]), f"{s.place} {events[s]}")
    notes = list(dict.fromkeys([*notes, *said.values(), *_choices(marking)]))
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"... and {len(notes) - MAX_NOTES} more."]
    return notes


def _events(marking: Marking) -> dict[Statement, str]:
    """Return what became of each statement that did not simply run."""
    program, first = marking.program, marking.runs[0].loader
    left_out = set(program.work).difference(first.reading.steps)
    events = {s: _why_not_run(s, bool(marking.kernel)) for s in left_out if program.progress(s)}
    events |= {s: f"would replace `{name}`; that was undone." for s, name in first.put_back.items()}
    for step, fault in marking.faults.items():
        for s in at_fault(program, step, fault)[:1]:
            events[s] = _unreadable(s) if s.is_broken else f"was skipped. {fault}"
    return events


def _why_not_run(statement: Statement, ran_later: bool) -> str:
    if statement.runs_a_program:
        return "was skipped. The grader starts no programs and installs nothing."
    if statement.is_broken:
        return _unreadable(statement)
    return "" if ran_later else "was not run, since no mark depends on it."


def _unreadable(statement: Statement) -> str:
    return f"could not be read. {statement.error}. {newer_syntax(statement)}".strip()


def _choices(marking: Marking) -> Iterator[str]:
    """Say which definition was graded, where that may not be obvious."""
    for name, run in marking.best.items():
        reading = run.loader.reading
        rivals = [s for s in reading.steps if s.kind == "def" and name in s.writes]
        if len([s for s in rivals if marking.program.progress(s)]) > 1:
            yield f"{name} has several definitions. {rivals[-1].place} is the one graded."
        elif not reading.lenient:
            yield f"{name} was graded after running your cells in order, as Run All does."

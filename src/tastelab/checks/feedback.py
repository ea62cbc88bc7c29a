"""The words that a student reads."""

import builtins
from dataclasses import dataclass, field
from typing import Literal

from .calls import Frame, Outcome
from .cases import Case, Example, Function
from .causes import LEFTOVER, Cause, Diagnosis
from .display import listed, one_line
from .evidence import call_of, difference, working
from .markup import code, fold

State = Literal["right", "wrong", "crashed", "partly done", "not started"]
ENDINGS = {
    "timeout": "ran too long, and was stopped",
    "died": "ended the Python process, or used up its memory",
}
MORE = "There may be more to fix, so check again after you have changed that."


@dataclass
class Verdict:
    function: str
    rule: str
    hidden: bool
    state: State
    message: str = ""
    causes: list[Cause] = field(default_factory=list)
    flag: str = ""  # Something for staff to look at. The student is not shown it.
    changed: str = ""  # The names of arguments that the function altered.


def summarise(verdicts: list[Verdict]) -> tuple[State, str]:
    """Return the state of one question, and its feedback."""
    blocks = []
    for name in dict.fromkeys(verdict.function for verdict in verdicts):
        own = [verdict for verdict in verdicts if verdict.function == name]
        lines = [verdict.message for verdict in own if verdict.message and not verdict.hidden]
        hidden = [verdict for verdict in own if verdict.hidden]
        failed = [verdict for verdict in hidden if verdict.state != "right"]
        if not lines:
            lines = [f"{name} passes the public examples." if failed else f"{name} is right."]
        if any(verdict.message for verdict in failed):
            lines += ["", f"It fails {len(failed)} of {len(hidden)} hidden cases:"]
            lines += [f"- {verdict.message}" for verdict in failed]
        if changed := next((verdict.changed for verdict in own if verdict.changed), ""):
            lines.append(
                f"\nIt changes its argument {changed}, which spoils the caller's data. "
                "That costs no marks, but work on a copy."
            )
        blocks.append("\n".join(lines))
    states = [verdict.state for verdict in verdicts]
    faults = [state for state in states if state in ("wrong", "crashed")]
    state = faults[0] if faults else states[0] if len(set(states)) == 1 else "partly done"
    gap = "\n\n" if any("\n" in block for block in blocks) else "\n"
    return state, gap.join(blocks)


def not_started(name: str, defined: bool) -> str:
    if defined:
        return f"{name} is not started. Replace each ... in its cell, then run that cell again."
    return f"{name} is not started: nothing has that name yet. Run the cell that defines it."


def unfilled(name: str, lines: list[int], untouched: bool) -> str:
    if untouched:
        return not_started(name, defined=True)
    where = listed(dict.fromkeys(lines))
    return f"{name} still has a ... on line {where}. Replace it, then run that cell again."


def leftover(name: str, lines: list[int], untouched: bool) -> list[Cause]:
    """Return the cause of a failure in an answer that is only partly filled in."""
    return [] if untouched else [Cause(LEFTOVER, unfilled(name, lines, untouched), lines)]


def stopped(outcome: Outcome) -> Diagnosis:
    """Return what is known about an answer that ran out of time, and so cannot be run again."""
    frames = [frame for frame in outcome.frames[:1] if outcome.error == "timeout" and frame.code]
    title, text = "Still running when the time was up", "Does the loop around line {} ever end?"
    return Diagnosis([Cause(title, text.format(f.line), [f.line], f.code) for f in frames])


def public_failure(
    function: Function, case: Case, example: Example, outcome: Outcome, diagnosis: Diagnosis
) -> str:
    """Return the finding, followed by the evidence for it in folds."""
    name, causes = case.function, diagnosis.causes
    if not outcome.error and function.agrees(outcome, example.expected):
        return (
            f"{name} is right but too slow: one call on your service's matrix took over "
            f"{example.cpu * 1000:.0f} ms of CPU time. Does it repeat work inside a loop?"
        )
    blocks = [_headline(name, example, outcome)]
    for cause in causes:
        blocks += _finding(cause)
    blocks += [MORE] * diagnosis.more

    has_input = example.is_small
    if outcome.error:
        result = _crash(outcome, diagnosis)
    else:
        result = [code(difference(function, outcome, example.expected))] * has_input
    if outcome.printed.strip():
        result += ["It printed:", code(outcome.printed.rstrip())]
    given = [code(call_of(name, function, example))] * has_input
    if not causes:
        blocks += result + ([fold("The input", *given)] if given else [])
    elif given or result:
        parts = [*result, "The input was:", *given] if given else result
        blocks.append(fold("What went wrong" + ", and on which input" * has_input, *parts))
    return "\n\n".join(filter(None, [*blocks, working(example, diagnosis)]))


def _headline(name: str, example: Example, outcome: Outcome) -> str:
    what = ENDINGS.get(outcome.error, "crashed") if outcome.error else "is wrong"
    if example.shown:
        return f"{name} {what}."
    where = (
        f"on an example of this rule: {example.rule}" if example.rule else "on your service's data"
    )
    return f"{name} passes the small examples, but {what} {where}."


def _finding(cause: Cause) -> list[str]:
    title, text = one_line(cause.title), one_line(cause.text)
    if not cause.hint:
        return [f"Cause: {title}. {text}", code(cause.code)]
    hint = fold("Hint: what kind of change", one_line(cause.hint))
    return [f"Found: {text}", code(cause.code), hint]


def crash(outcome: Outcome) -> str:
    """Return the student's own lines and error, to follow the name of their function."""
    blocks = [ENDINGS.get(outcome.error, "crashed") + ".", *_crash(outcome, Diagnosis())]
    return "\n\n".join(filter(None, blocks))


def _crash(outcome: Outcome, diagnosis: Diagnosis) -> list[str]:
    """Return the student's own lines, the values on the last of them, and the error."""
    blocks = []
    for depth, frame in enumerate(frame for frame in outcome.frames if frame.code):
        called = f"That line called {one_line(frame.function)}. " if depth else ""
        blocks += [f"{called}It stopped{_place(frame)}:", code(frame.code)]
    if outcome.error not in ENDINGS:
        # NumPy's advice to use any() or all() hides this error without fixing the code.
        message = outcome.message.partition(" Use a.")[0]
        blocks.append(one_line(f"Python's error is {outcome.error}: {message}").rstrip(": "))
    return [*blocks, "\n".join(f"- {one_line(operand)}" for operand in diagnosis.operands)]


def hidden_failure(case: Case, outcome: Outcome) -> str:
    """Name the rule. Text of the student's choosing is left out, since it could hold the input."""
    if not outcome.error:
        return case.rule
    known = hasattr(builtins, outcome.error) or outcome.error == "LinAlgError"
    what = ENDINGS.get(outcome.error, outcome.error if known else "an error")
    return f"{case.rule} ({what}{''.join(map(_place, outcome.frames[:1]))})"


def _place(frame: Frame) -> str:
    cell = one_line(frame.file) if frame.file.startswith("cell ") else "its cell"
    return f" at line {frame.line} of {cell}" if frame.code else ""

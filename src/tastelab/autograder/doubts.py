"""Says when lost marks may be the grader's doing, so that a person looks at them."""

import re
import sys
from collections.abc import Iterator

from tastelab.autograder.child import Fault
from tastelab.autograder.program import Program
from tastelab.autograder.statements import Statement
from tastelab.checks.calls import Outcome

COLAB_PYTHON = (3, 13)
# What may have worked for the student, by a pattern for the error's type and message.
_OBSTACLES = {
    r"^(timeout|slow)\b": "went past the time limit",
    r"^(died|MemoryError)\b": "ended the Python process or went past the memory limit",
    r"^(ModuleNotFoundError|ImportError)\b": "needs a package or a version that the grader lacks",
    r"^(Permission|FileNotFound|OS|BlockingIO|URL|HTTP|Connection|CalledProcess)Error\b"
    r"|can't start new thread|not found\.": "needs a file, a program or the network",
    r"^(EOFError|StdinNotImplementedError)\b": "asks for input",
    r"module '.*' has no attribute|'(DataFrame|Series|numpy.ndarray)' object has no attribute"
    r"|was removed|read-only|unexpected keyword argument|takes no keyword": (
        "may need another version of Python or of a package"
    ),
}
# Syntax that came after Python 3.10, by the version that brought it.
_NEWER_SYNTAX = {
    (3, 11): r"\w\[[^\[\]\n]{0,80}(?<=[\[,]) ?\*\w|except ?\*|:[ \t]*\*\w",
    (3, 12): r"""\b(def|class) +\w+\[|^\s*type +\w+[ \[=]|\b[rR]?[fF][rR]?["'].{0,200}\{""",
    (3, 13): r"\b(def|class) +\w+\[[^\]\n]{0,80}=",
}


def obstacle(error: str, message: str) -> str:
    """Return the reason to think that this error came from grading, or "" if there is none."""
    text = f"{error}: {message}"
    return next((why for pattern, why in _OBSTACLES.items() if re.search(pattern, text)), "")


def newer_syntax(statement: Statement) -> str:
    """Return a sentence if this Python's age may be why the statement cannot be read."""
    start = max(statement.error_line - statement.lines.start, 0)
    line = statement.text.split("\n")[start][:500]
    for version, pattern in _NEWER_SYNTAX.items():
        if sys.version_info < version and re.search(pattern, line):
            return (
                "It may use syntax from Python {}.{}, and this is Python {}.{}. Grade on "
                "Gradescope, or with Python {}.{} as Colab has."
            ).format(*version, *sys.version_info[:2], *COLAB_PYTHON)
    return ""


def doubts(
    program: Program,
    name: str,
    failures: list[tuple[bool, Outcome]],
    faults: dict[Statement, Fault],
) -> Iterator[str]:
    """Yield the flags for an answer that lost marks.

    `failures` are its failed calls, each with whether the case was hidden.
    """
    needed = program.needed_for([name])
    # A missing name or attribute may have been the work of any step that did not finish.
    lacks = any(o.error in ("NameError", "AttributeError", "KeyError") for _, o in failures)
    for hidden, outcome in failures:
        if why := obstacle(outcome.error, outcome.message):
            # On a hidden input, the message could spell that input out.
            detail = "" if hidden or not outcome.message else f" ({outcome.message[:150]})"
            yield f"{name} lost marks, and {why}{detail}."
            break
    for step, fault in faults.items():
        culprits = at_fault(program, step, fault)
        matters = lacks or needed.intersection(culprits)
        if culprits and matters and (why := obstacle(fault.error, fault.message)):
            detail = f" ({fault.message[:150]})" if fault.message else ""
            yield f"{name} lost marks. {culprits[0].place} {why}{detail}."
    broken = {step.cell for step, fault in faults.items() if fault.is_syntax}
    for s in program.work:
        if s.runs_a_program and lacks:
            yield f"{name} lost marks. {s.place} runs a program, which the grader does not."
        elif s.error and s.cell in broken and (s in needed or (lacks and newer_syntax(s))):
            yield f"A syntax error kept {name} from running. {s.place}. {newer_syntax(s)}".strip()
    if program.too_long:
        yield f"Marks were lost, and cell {program.too_long[0]} was too long to be run."
    yield from (note for s, note in program.rescued.items() if name in s.writes)


def at_fault(program: Program, step: Statement, fault: Fault) -> list[Statement]:
    """Return the student's statements in this step that may have caused its fault."""
    if step in program.work:
        return [step]
    within = [s for s in program.work if s.cell == step.cell]
    exact = [s for s in within if fault.line in s.lines]
    return exact or [s for s in within if s.kind in ("other", "unread")]

"""What a check can establish about a wrong answer, as plain data."""

from dataclasses import dataclass, field

LEFTOVER = "A ... left in the code"


@dataclass
class Cause:
    """Something that a check established: a named mistake, or a located line."""

    title: str  # The class report counts causes by this.
    text: str
    lines: list[int] = field(default_factory=list)  # In the student's cell, the main one first.
    code: str = ""  # The main line, as the student typed it.
    hint: str = ""  # If there is one, it is folded away, and the title is not shown.


@dataclass
class Diagnosis:
    causes: list[Cause] = field(default_factory=list)
    more: bool = False  # The change that was found is not enough alone.
    operands: list[str] = field(default_factory=list)  # What a line that crashed worked with.
    # The student's own variables on the first failing example, ready to print.
    variables: dict[str, str] = field(default_factory=dict)
    # For a step of the working, the student's variable that holds the same values.
    agreeing: dict[str, str] = field(default_factory=dict)

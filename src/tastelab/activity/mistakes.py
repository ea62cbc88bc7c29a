"""What a question's mistakes.py is written with.

It gives a function a list of `Mistake` under the function's own name, the likeliest first.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mistake:
    """A known mistake: the reference with a few edits. Only its results reach the notebook."""

    title: str
    why: str
    ask: str  # A question for a teaching assistant to put to the group.
    # Each key is an expression or a statement that the reference holds once, and its value takes
    # its place. In a key, any name that is not a parameter or a global stands for whichever local
    # variable fits, so the edits still apply after a local variable is renamed.
    edits: dict[str, str]
    ignores: str = ""  # For a mistake that has no fixed results, the parameter that it ignores.

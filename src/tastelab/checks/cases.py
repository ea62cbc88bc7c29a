"""The data in a test file, and what it means for a result to agree with it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .calls import Outcome
from .values import as_array, decode, same


@dataclass(eq=False)
class Example:
    args: list[Any]
    expected: Any
    shown: bool = False  # Small enough to print, and not secret.
    rule: str = ""  # For a public example drawn like a hidden one, the rule that it tests.
    edge: bool = False  # Exercises a special rule, such as an empty row.
    cpu: float = 0  # A limit in seconds on this one call.
    # What each known mistake gives, by title, where that differs. None is a crash or NaN.
    mistakes: dict[str, Any] = field(default_factory=dict)
    # The values of each step of the reference answer, for an example that is shown.
    working: dict[str, list[Any]] = field(default_factory=dict)

    @classmethod
    def load(cls, data: dict[str, Any]) -> "Example":
        return cls(**{**data, "args": decode(data["args"])})

    @property
    def is_small(self) -> bool:
        """Whether this is a public example that is not drawn from a section's data."""
        return self.shown or bool(self.rule)

    def steps(self) -> dict[str, list[np.ndarray]]:
        """Return the working as arrays. A step that has no name has a key that starts with #."""
        arrays = {key: list(map(np.array, series)) for key, series in self.working.items()}
        # An array that holds an infinity is stored as text.
        return {
            key: [array.astype(float) if array.dtype.kind == "U" else array for array in series]
            for key, series in arrays.items()
        }


@dataclass
class Function:
    params: list[str]
    parts: list[str]  # The names of the results, for a function that returns several.
    mistakes: dict[str, str]  # Why each known mistake matters, by title.
    # The notebook's variables, each with the parameter that it is usually passed as.
    variables: dict[str, str] = field(default_factory=dict)
    # The titles of the known mistakes that ignore a parameter, by that parameter.
    ignoring: dict[str, str] = field(default_factory=dict)
    blanks: int = 0  # How many ... there are in the stub that is to be filled in.
    given: list[int] = field(default_factory=list)  # Checksums of that stub's finished lines.
    helpers: list[str] = field(default_factory=list)  # The earlier answers that it may call.
    # For a dict of figures, where each key's figure is among the experiments' results.
    figures: dict[str, list] = field(default_factory=dict)

    def agrees(self, outcome: Outcome, expected: Any, only: list[int] | None = None) -> bool:
        """Return whether an outcome has the expected result, or fails where None is expected.

        `only` limits the comparison to some of the parts.
        """
        got = outcome.value
        if expected is None:
            return self._breaks_down(outcome)
        if not self.parts:
            return same(got, expected)
        return (
            isinstance(got, list)
            and len(got) == len(expected)
            and all(same(got[part], expected[part]) for part in only or range(len(expected)))
        )

    def _breaks_down(self, outcome: Outcome) -> bool:
        """Return whether the arithmetic crashed or gave NaN. A typo or a hang does not count."""
        if outcome.error:
            return outcome.error in ("ZeroDivisionError", "ValueError", "IndexError", "LinAlgError")
        value = outcome.value
        arrays = map(as_array, value if self.parts and isinstance(value, list) else [value])
        return any(array is not None and not np.isfinite(array).all() for array in arrays)


@dataclass
class Case:
    function: str
    rule: str
    hidden: bool
    examples: list[Example]
    only: list[int] | None = None

    @classmethod
    def load(cls, data: dict[str, Any]) -> "Case":
        return cls(**{**data, "examples": [Example.load(item) for item in data["examples"]]})

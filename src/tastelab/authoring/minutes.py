"""Estimates how long a group takes over some cells. The rates are assumed, not measured."""

import re
from dataclasses import astuple, dataclass

WORDS_A_MINUTE = 150
SHARE_OF_FOLDS_READ = 0.5
PER_DISPLAY, PER_FUNCTION, PER_LINE, PER_PROMPT = 0.5, 1, 1, 1.5
SET_UP, HAND_IN = 2, 2
_FORMULA = re.compile(r"\$\$.*?\$\$", re.DOTALL)
_FOLD = re.compile(r"<details.*?</details>", re.DOTALL)


@dataclass(frozen=True)
class Load:
    """What there is to read and to do."""

    words: int = 0
    folded_words: int = 0
    displays: int = 0  # Displayed formulas and pictures.
    functions: int = 0
    lines: int = 0
    prompts: int = 0

    def __add__(self, other: "Load") -> "Load":
        return Load(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other))))

    @property
    def minutes(self) -> float:
        return (
            (self.words + SHARE_OF_FOLDS_READ * self.folded_words) / WORDS_A_MINUTE
            + PER_DISPLAY * self.displays
            + PER_FUNCTION * self.functions
            + PER_LINE * self.lines
            + PER_PROMPT * self.prompts
        )


def count_words(text: str) -> int:
    """Count what stands between spaces, unless it is only punctuation."""
    return sum(bool(re.search(r"\w", word)) for word in text.split())


def of_text(markdown: str) -> Load:
    folds = re.sub(r"</?\w+>", " ", " ".join(_FOLD.findall(markdown)))
    prose, n_formulas = _FORMULA.subn("", _FOLD.sub("", markdown))
    return Load(count_words(prose), count_words(folds), n_formulas)


def of_code(code: str) -> Load:
    """A cell that is only run costs the time to look at its pictures."""
    return Load(displays=len(re.findall(r"\blab\.show_|\bplt\.show\(", code)))

"""Finds the answers to a notebook's written prompts, wherever near them they were typed."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile

from tastelab.autograder.documents import MAX_CELL, Cell, Document
from tastelab.autograder.handout import ends
from tastelab.autograder.outline import Prompt

INSTRUCTION = "# Type your answer on the empty line below. Enter starts a new line."
PLACEHOLDER = "_Double-click here and write a sentence or two._"  # In the notebooks of 0.1.0.
MAX_ANSWER, MAX_PROMPTS = 3000, 60
SAME_PROMPT = 0.5  # How alike two wordings of one prompt are at least, from 0 to 1.
MOSTLY = 0.8
_LABEL = re.compile(
    r"^[^\w\n]{0,9}(?:(?P<prompt>Prompt)|(?P<label>(?i:Answer))) (?P<number>\d{1,3})[.:*]+ *"
    r"|^[ \t#]{0,9}answer_(?P<variable>\d{1,3}) *= *(?:[rRf]?(?P<quote>\"{1,3}|'{1,3}|[“”]{1,3}))?",
    re.MULTILINE,
)
_CODE = re.compile(
    r"(def|class|import) \w|from [\w.]+ import |(if|for|while|with) .*[\])]:$|[%!]+\w"
    r"|[\w.]+\(.*[,({)]$|[\w.]+\($|[\w.]+(, \w+)* = \S*([\[({\"'].*)?$"
)
_DEFINES = re.compile(r"^def \w+\(", re.MULTILINE)
_OURS = re.compile(r"^(#{1,4} (q\d|Hand in|Going further)|<details>)", re.MULTILINE)
_QUOTES = re.compile(r"\"{3,}|'{3,}|^[ \t]*[\"'“”]+[ \t]*$", re.MULTILINE)


@dataclass
class _Part:
    """A cell, or the stretch of one from a label to the next."""

    kind: str  # "prompt", "label" (Answer 3:), "variable" (answer_3 =), or "" with no label.
    number: str
    text: str
    is_code: bool


def holds_an_answer(text: str) -> bool:
    """Whether this code cell is one for prose, in which an error is nothing to report."""
    return bool(INSTRUCTION in text or _LABEL.search(text)) and not _DEFINES.search(text)


def find_answers(
    document: Document, prompts: Mapping[str, Prompt], own: Collection[str]
) -> dict[str, str]:
    """Return the answers by their prompts' numbers in the plan. `own` is what was handed out."""

    def is_ours(text: str) -> bool:
        return any(end in own for end in ends(text))

    cells = [cell for cell in document.cells if cell.text.strip() and len(cell.text) <= MAX_CELL]
    parts = [part for cell in cells for part in _parts(cell)]
    wordings = {p.number: p.text for p in reversed(parts) if p.kind == "prompt"}
    texts = [part.text for part in parts if not part.kind and not part.is_code]
    knows_ours = sum(map(is_ours, texts)) >= MOSTLY * len(texts)

    answers = {}
    for typed, number in _match(wordings, parts, prompts).items():
        places = [at for at, part in enumerate(parts) if part.number == typed][:MAX_PROMPTS]
        found = [_answer(parts[at]) for at in places if parts[at].kind != "prompt"]
        for at in places:
            part, below = parts[at], parts[at + 1] if at + 1 < len(parts) else None
            if any(found):
                break
            if part.kind == "prompt":
                found.append(_under_the_wording(part.text, prompts[number].text))
            if not below or below.kind or is_ours(below.text) or below.text.startswith("## "):
                continue
            # After an answer's code cell, an unknown text may be ours from another build.
            if part.kind != "variable" or knows_ours or below.is_code:
                found.append(_answer(below))
        if any(found):
            answers[number] = "\n".join(dict.fromkeys(filter(None, found)))[:MAX_ANSWER]
    return {number: answers[number] for number in prompts if number in answers}


def _parts(cell: Cell) -> Iterator[_Part]:
    text = cell.text.replace(INSTRUCTION, "")
    labels = list(_LABEL.finditer(text))[:MAX_PROMPTS]
    if cell.is_code and _DEFINES.search(text):  # There, "# Answer 1:" would be about the code.
        labels = [label for label in labels if label["variable"]]
    before = text[: labels[0].start()] if labels else text
    starts_with_variable = bool(labels and labels[0]["variable"])
    if before.strip() and not starts_with_variable:
        yield _Part("", "", before, cell.is_code)
    for label, after in zip(labels, [*labels[1:], None]):
        rest = text[label.end() : after.start() if after else None]
        if label["variable"]:
            above = before if label is labels[0] else ""
            yield _Part(
                "variable",
                label["variable"],
                _unquote(above, (label["quote"] or '"')[0], rest),
                False,
            )
        else:
            yield _Part(
                "prompt" if label["prompt"] else "label", label["number"], rest, cell.is_code
            )


def _unquote(above: str, quote: str, rest: str) -> str:
    """Return the text between the quotes, with any prose or comments around them."""
    inside, closed, below = rest.partition(quote * 3)
    if not closed:
        first, _, others = rest.partition("\n")
        inside = f"{first}\n{_prose(others)}".strip().removesuffix(quote).removesuffix(quote)
    return _QUOTES.sub("", "\n".join([_prose(above), inside, _prose(below)]))


def _prose(code: str) -> str:
    """Return a code cell's text and comments. Comments that lead into code are about that code."""
    lines = code.split("\n")
    prose = list(takewhile(lambda line: not _CODE.match(line[:300].strip()), lines))
    while len(prose) < len(lines) and prose and prose[-1].lstrip().startswith("#"):
        prose.pop()
    return "\n".join(re.sub(r"^[ \t]*#+ ?", "", line) for line in prose)


def _answer(part: _Part) -> str:
    text = part.text
    if part.is_code:
        first, _, rest = text.partition("\n") if part.kind else ("", "", text)
        text = _QUOTES.sub("", f"{first}\n{_prose(rest)}")
    text = _OURS.split(text)[0].replace(PLACEHOLDER, "").replace(PLACEHOLDER[1:-1], "")
    text = re.sub(r"(?m)^```\w*$", "", text).strip()
    return text if re.search(r"\w", text) else ""


def _under_the_wording(text: str, wording: str) -> str:
    """Return what was typed in a prompt's own cell, on lines that cannot be an older wording."""
    if "\n" in wording.strip() and not text.startswith(wording.strip()):
        return ""
    rest = text.removeprefix(wording.strip()).partition("\n")[2]
    return "" if "?" in rest else _answer(_Part("", "", rest, False))


def _match(
    wordings: Mapping[str, str], parts: Sequence[_Part], prompts: Mapping[str, Prompt]
) -> dict[str, str]:
    """Pair the notebook's numbers with the plan's: by closest wording, and then by number."""
    pairs = {n: n for n, p in prompts.items() if wordings.get(n, "").startswith(p.text)}
    likeness = [
        (
            SequenceMatcher(
                None, text.split()[: len(prompt.text.split()) + 10], prompt.text.split()
            ).ratio(),
            typed,
            number,
        )
        for typed, text in list(wordings.items())[:MAX_PROMPTS]
        for number, prompt in prompts.items()
        if typed not in pairs and number not in pairs
    ]
    by_number = [
        (SAME_PROMPT, part.number, part.number) for part in parts if part.number in prompts
    ]
    for ratio, typed, number in sorted(likeness + by_number, key=lambda pair: -pair[0]):
        if ratio >= SAME_PROMPT and typed not in pairs and number not in pairs.values():
            pairs[typed] = number
    return pairs

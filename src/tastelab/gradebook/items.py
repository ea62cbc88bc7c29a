"""What the `item` and `value` columns of decisions.csv may say."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import product

from tastelab.autograder.outline import Plan
from tastelab.gradebook.counting import Extension
from tastelab.gradebook.policy import DATE_EXAMPLE, Policy

TOTAL, COMMENT, EXTENSION, EXCUSED, FINE = "total", "comment", "extension", "excused", "fine"
COUNTS, IS, IS_NOT, NOBODY, WITHDRAWN = "counts", "is", "is not", "nobody", "withdrawn"
PROMPT = "prompt "  # How the item of a written answer's mark starts.
IDENTITY = (IS, IS_NOT, NOBODY)
WORDS = (TOTAL, COMMENT, EXTENSION, EXCUSED, FINE, COUNTS, *IDENTITY, WITHDRAWN)
_DAYS = ("%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%b %d, %Y")
_YES = {"": True, "yes": True, "y": True, "true": True, "1": True, "ok": True, "x": True}
_YES |= {"no": False, "n": False, "false": False, "0": False}


@lru_cache(maxsize=1024)
def tidy(item: str) -> str:
    """Return an item in lower case, with "P3" and "Prompt3" as "prompt 3"."""
    return re.sub(r"^p(?:rompt)? ?(?=\d+$)", PROMPT, " ".join(item.casefold().split()))


def lasting_names(plan: Plan) -> dict[str, str]:
    """Return, for every way to write one of the plan's items, the way that no rebuild changes."""
    names = {}
    for question in plan.questions:
        names[question.name] = names[tidy(question.folder)] = question.folder
    for number, prompt in plan.prompts.items():
        names[PROMPT + number] = names[tidy(PROMPT + prompt.key)] = PROMPT + prompt.key
    return names | {word: word for word in WORDS}


def number(text: str, most: float) -> float:
    """Read a number from 0 to `most`, or raise ValueError."""
    if not re.fullmatch(r"\d+([.,]\d*)?|[.,]\d+", text):
        raise ValueError(f"“{text}” is not a number; write one from 0 to {most:g}")
    if (value := float(text.replace(",", "."))) > most:
        raise ValueError(f"{text} is more than {most:g}; write a number from 0 to {most:g}")
    return value


def yes(text: str) -> bool:
    if text.casefold() not in _YES:
        raise ValueError(f"“{text}” is neither yes nor no; write one of those")
    return _YES[text.casefold()]


def extension(text: str, policy: Policy, section: str) -> Extension:
    """Read an extension for a student of this section, or raise ValueError."""
    found, due = _extension(text, policy), policy.due_for(section, False)
    due = due or policy.due_for(section, True)
    if isinstance(found, datetime) and due and found < due:
        raise ValueError(
            f"“{text}” is before the due date, {due:%Y-%m-%d %H:%M}, so it extends nothing; "
            "write a later date"
        )
    return found


def _extension(text: str, policy: Policy) -> Extension:
    try:
        if found := re.fullmatch(r"(?i)(\d+(?:[.,]\d+)?)\s*(day|hour)s?", text):
            return timedelta(**{f"{found[2].lower()}s": float(found[1].replace(",", "."))})
        return yes(text) if text.isalpha() else policy.moment(_as_iso(text))
    except (ValueError, OverflowError):
        raise ValueError(
            f"“{text}” is no extension, or can be read in two ways; write “2 days”, "
            f"a date such as {DATE_EXAMPLE}, or “yes” for no penalty"
        ) from None


def _as_iso(text: str) -> str:
    """Return a date that a spreadsheet has rewritten in ISO form, if it has only one reading."""
    found = set()
    for day, time in product(_DAYS, ("", " %H:%M", " %H:%M:%S")):
        with suppress(ValueError):
            moment = datetime.strptime(text, day + time)
            found.add(str(moment if time else moment.date()))
    return found.pop() if len(found) == 1 else text

"""Cuts one typed line into names, ids and emails, and tells what each of them may be."""

import re
from collections.abc import Iterator

EMAIL = r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+"
_MASK = "\ue000"  # It stands for an email while labels are removed, so student1@x.edu stays whole.
PARTICLES = {"al", "bin", "binti", "da", "de", "del", "den", "der", "dos", "la", "van", "von"}
# An id has a digit, and may be in several parts, as are "U 1234 5678" and "2021/CS/045".
_ID = (
    r"(?:(?:^|(?<=[,:(])|(?<=[,:] ))(?:[A-Z]{1,2}|[a-z]) |\b(?:[A-Z]{1,4}[-/.])+)?"
    r"(?:\b[A-Za-z]{0,12})?\d[\dA-Za-z]*"
    r"(?:[-/._](?:[A-Z]{1,4}\b|[A-Za-z]{0,4}\d[\dA-Za-z]*)| \d{2,4}\b)*"
)
_KEY = re.compile(rf"(?P<email>{_MASK})|(?P<id>{_ID})")
_GLUED = re.compile(r"(?<= )([A-Z][a-z]{2,})_?(?=\d{4})")
_BULLET = re.compile(r"^\W*(?:\d\d?|[a-d])\s*[-.):]\s+|^\W*\d[.)]?\s*(?=[^\W\d_]{2,}[ ,])")

_NUMBER = r"(?:\s*(?:#|no\.?|number)?\s*(?:\d\d?|one|two|three|four|[a-d](?=:))\b)"
_WHO = r"(?:group|team|student|member|partner|person(?= ?[\d:])|author|teammate|name|my(?= ))s?"
_WHAT = (
    r"(?:(?:student|uni|university|school|full|first|last|sur|roll|reg)\.?[ _-]?)?"
    r"(?!(?-i:Sid)\s*(?:,|$))"
    r"(?:name|[su]?id|uin|net ?id|e-?mail(?: address)?|login|username|number|no(?:\.|(?= ?:))|nr)s?"
)
_START = r"(?:^|(?<=[,(:/\t])|(?<= [-–—] ))\W*?"
# These say something about the group, so their value is dropped with them.
_HEADING = re.compile(
    rf"{_START}(?:(?:group|team|table|section|lab|class|course|room|year)"
    r"(?:\s*(?:number|no\.?|id)?[\s:#=-]*(?:[a-z]{0,4} ?\d[\w-]*|[a-z]\b)|(?: name)[:=][^,\ue000]*"
    r"|(?<=team) (?!member)[^,:\d\ue000]+(?::|$))"
    r"|(?:date|ta|instructor|professor|teacher|tutor|section|course|class)\s*:.*)",
    re.IGNORECASE,
)
# These introduce a person or a key. A label is never followed by a plain word: Sid Patel is a name.
_LABEL = re.compile(
    rf"{_START}(?:(?:{_WHO}|{_WHAT})(?![^\W\d]){_NUMBER}?\s*)+"
    rf"(?:[:=#)]|\s?[-–]\s|(?=,|$|\S*\d|{_MASK}))"
    rf"|{_START}{_WHO}{_NUMBER}|\b{_WHAT}\s*(?:[:=#]|\s(?=\d))",
    re.IGNORECASE,
)
_BEFORE_COLON = re.compile(r"([^\W\d_]+)(?: \d\d?)?\.? ?:(?=(\s*[^\W\d_]+(?: [^\W\d_]|,))?)")
_PHRASE = re.compile(r"^\W*[^\W\d_]+(?: [a-z'’]+)+ ?:(?=\s*[^\W\d_]+ [^\W\d_])")  # "Not here:"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(rf"(?i){_START}(?:{_MONTH} {_DAY}|{_DAY} {_MONTH}),? 20\d\d\b")
# "The" and "In" are also names, so most of these words count only in lower case.
_REMARK = re.compile(
    r"\b(?:the|we|our|is|are|was|were|of|in|for|not|this|here|your|only|just)\b|^(?:The|We|Our) "
    r"|\b(?i:alone|absent|today|worked|thanks|todo)\b"
)
_NOBODY = re.compile(r"(?i)n/a|none|nobody|no one|tbd|(?-i:me|myself)")


def pieces(line: str, labels: set[str]) -> Iterator[tuple[str, str]]:
    """Yield each "name", "id" and "email" of the line, in order.

    `labels` are words that the cell uses as labels, besides the usual English ones.
    """
    emails = re.findall(EMAIL, line)
    line = re.sub(EMAIL, _MASK, line.replace(_MASK, " "))
    line = _PHRASE.sub(",", _without_labels(line))
    # In any language, a word is a label if a colon and a name follow it.
    line = _BEFORE_COLON.sub(lambda m: "," if m[2] or m[1].casefold() in labels else m[0], line)
    line = _GLUED.sub(r"\1 ", line)
    # A heading drops the rest of its line, so any emails that are gone are the last.
    position, kept = 0, iter(emails)
    for key in _KEY.finditer(line):
        yield from _names(line[position : key.start()])
        yield ("email", next(kept).strip("'")) if key["email"] else ("id", key[0])
        position = key.end()
    yield from _names(line[position:])


def _without_labels(line: str) -> str:
    line = _BULLET.sub("", _DATE.sub(",", line)).strip()
    return _LABEL.sub(",", _HEADING.sub(",", line))


def unlabelled(line: str) -> str:
    """Return a line without its emails, its bullet, and the usual labels and headings."""
    return _without_labels(re.sub(EMAIL, _MASK, line)).replace(_MASK, " ")


def _names(text: str) -> Iterator[tuple[str, str]]:
    text = re.sub(r"""\([^()]+\)(?= \w)|(?<= )["“]\w+["”](?= \w)""", "", text)  # A nickname.
    for field in re.split(r"[,:\t<>()\[\]]|(?<!\b[^\W\d])/|\s[-–—]+\s", text):
        words = re.sub(r"^[\W_]*(?:and\b)?|[\s\"'#*_=–—-]+$", "", field).split()
        if len(words) > 2 and words[0].istitle() and resembles(words[-1], " ".join(words[:-1])):
            yield "name", " ".join(words[:-1])
            yield "id", words[-1]
        elif any(map(str.isalpha, "".join(words))) and not _NOBODY.fullmatch(" ".join(words)):
            yield "name", " ".join(words)


def is_name(text: str, strict: bool = False) -> bool:
    """Return whether the text can be one name. A strict name has two or more words in capitals."""
    words = [word for word in text.replace(",", " ").split() if word.lower() not in PARTICLES]
    if len(words) > 6 or re.search(r"[\d=_!?*@#]", text) or _REMARK.search(text):
        return False
    return not strict or (len(words) > 1 and not any(word[0].islower() for word in words))


def is_login(word: str, name: str) -> bool:
    """Return whether a word that follows a full name is that person's login."""
    if " " not in name or not re.fullmatch(r"[A-Za-z][A-Za-z._-]+", word) or _REMARK.search(word):
        return False
    is_set_apart = word.islower() and not name.islower()
    return is_set_apart or (not word.istitle() and resembles(word.lower(), name))


def resembles(word: str, name: str) -> bool:
    """Return whether a word in lower case is built from parts of the name."""
    parts = re.findall(r"\w+", name.lower())
    return word.islower() and any(part[:4] in word for part in parts if len(part) > 2)


def is_one_name(last: str, first: str) -> bool:
    """Return whether two names with a comma between them are "Last, First" or "Name, Jr."."""
    if re.fullmatch(r"(?i)[js]r\.?|ii+|iv", first):
        return True
    return "," not in last and min(n_words(last), n_words(first)) == 1


def is_login_of(word: str, name: str) -> bool:
    return is_login(word, name) and resembles(word, name)


def same_shape(one: str, two: str) -> bool:
    return len(one) == len(two) and _n_digits(one) == _n_digits(two)


def is_count(text: str) -> bool:
    """Return whether an id is more likely a group's number, a section or a year."""
    return bool(re.fullmatch(r"[A-Z]?\d\d?", text)) or is_year(text)


def is_year(text: str) -> bool:
    return bool(re.fullmatch(r"20[23]\d", text))


def id_likeness(text: str) -> int:
    return min(_n_digits(text), 4)


def _n_digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def n_words(name: str) -> int:
    return sum(word.lower() not in PARTICLES for word in name.split()) or 1

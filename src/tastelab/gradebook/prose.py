"""Shows written answers and prompts: as Markdown, and with the names in them hidden."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markupsafe import Markup

from tastelab.gradebook.counting import FILLER
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.people import Person
from tastelab.gradebook.register import Register
from tastelab.gradebook.rows import Registrant

HIDDEN = "▒▒▒"
MIN_ID = 4  # A shorter number in an answer is more likely a figure than an id.
# HTML, links and images stay as typed, and a heading would upset the page's own.
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable(
    ["link", "image", "autolink", "reference", "heading", "lheading"]
)
_EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_WORD = re.compile(r"(?<!\d\.)[^\W_]+(?:['’](?!s\b)[^\W_]+)?")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]")  # Thai, Japanese and others.


@lru_cache(maxsize=2**13)
def markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))


@lru_cache(maxsize=2**15)
def _plain(word: str) -> str:
    return "".join(Person(word).words)


class NameHider:
    """Hides the names, ids and emails of a class wherever an answer has them.

    Many names are also ordinary words. So one word alone is hidden only if it is part of an
    author's name, or starts with a capital.
    """

    def __init__(self, register: Register) -> None:
        self._groups = register.groups
        self._done: dict[tuple[object, ...], str] = {}
        self._words: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()
        self._ids: set[str] = set()
        self._unspaced: set[str] = set()
        for person in _people(register.registrants):
            words = person.words
            self._words.update(word for word in words if len(word) > 1 and word not in FILLER)
            self._pairs.update((a, b) for a in words for b in words if a != b)
            keys = (person.id, person.id.lstrip("0"), person.login)
            self._ids.update(key.casefold() for key in keys if len(key) >= MIN_ID)
            if _UNSPACED.search(person.name):
                self._unspaced.update((person.name, "".join(person.name.split())))

    def hide(self, text: str, submissions: Collection[Submission]) -> str:
        """Return an answer of these submissions, with nobody's name left in it."""
        if (key := (text, *submissions)) not in self._done:
            authors = (registrant for one in submissions for registrant in self._groups[one])
            self._done[key] = self._hide(text, _people(authors))
        return self._done[key]

    def _hide(self, text: str, authors: Iterable[Person]) -> str:
        own, literal = set[str](), set[str]()
        for person in authors:
            own.update(word for word in person.words if len(word) > 1)
            own.update((*person.spellings, person.email.partition("@")[0].casefold()))
            literal.update(key for key in (person.id, person.login) if len(key) >= MIN_ID - 1)
        if "@" in text:
            text = _EMAIL.sub(HIDDEN, text)
        for key in sorted(literal, key=len, reverse=True):
            if key in text:
                text = re.sub(rf"(?<![\w.]){re.escape(key)}(?!\w)", HIDDEN, text)
        if not text.isascii():
            for name in sorted(self._unspaced, key=len, reverse=True):
                text = text.replace(name, HIDDEN)

        found = [(match, _plain(match[0])) for match in _WORD.finditer(text)]
        hidden = {
            match.span()
            for match, word in found
            if word in own or word in self._ids or (word in self._words and match[0][0].isupper())
        }
        for (first, a), (second, b) in pairwise(found):
            if (a, b) in self._pairs:
                hidden |= {first.span(), second.span()}
        for start, end in sorted(hidden, reverse=True):
            text = text[:start] + HIDDEN + text[end:]
        return text


def _people(registrants: Iterable[Registrant]) -> Iterator[Person]:
    """Yield students as the gradebook has them, and as their groups typed them."""
    for registrant in registrants:
        yield registrant.person
        yield from (claim.person for claim in registrant.claims)

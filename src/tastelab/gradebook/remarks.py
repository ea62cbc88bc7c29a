"""Finds the lines of a group cell that say something about a person besides who they are.

No list can hold every way to say that someone was absent. So the list here is of the words that
are harmless, and any other word beside a name is for a person to read.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tastelab.checks.group import FORMAT_HINT, MAX_LINE
from tastelab.checks.names import PARTICLES, unlabelled
from tastelab.gradebook.people import Person, is_alike, plain

_HARMLESS = """group team member members student students partner partners teammate teammates
author authors person leader lead driver navigator name names full first last given family surname
id ids sid uid netid number email emails mail login username and or with w by me myself my i am
im our we are is she her hers he him his they them their jr sr ii iii
nombre nombres apellido apellidos nome nom prenom vorname nachname naam matricula matrikelnummer
numero correo integrantes estudiante alumno aluno etudiant membres mitglied mitglieder grupo groupe
gruppe y et und 姓名 名字 学号 成员 组员 氏名 名前 이름 학번 имя"""
HARMLESS = frozenset(plain(_HARMLESS).split()) | PARTICLES
_PYTHON = re.compile(r"""^\s*\w+ *(?:: *[\w\[\]]+ *)?\+?= *[fFrRuU]?(?=["'“‘\[({\\])|\\n|\.\w+\(""")
_TEAM = re.compile(r"(?i)\bteam (?=[^\W\d]{2}.*:)")  # What follows may be a name or a remark.
_NICKNAME = re.compile(r"""(?<=\w )[("“][A-Z]\w+[)"”](?= [A-Z])""")


@lru_cache(maxsize=2**14)
def words_in(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", plain(text)))


@lru_cache(maxsize=2**14)
def _other_words(line: str) -> frozenset[str]:
    """Return the words of a line that are no label, id, email or nickname."""
    words = words_in(unlabelled(_TEAM.sub("", _NICKNAME.sub("", line))))
    return frozenset(filter(str.isalpha, words)) - HARMLESS


def _is_login(word: str, person: Person) -> bool:
    """Return whether a word is put together from the starts of a name's words, as "jdoe" is."""
    starts = "|".join(one[:n] for one in words_in(person.name) for n in range(1, len(one) + 1))
    return bool(re.fullmatch(f"(?:{starts}){{2,3}}", word))


def remarks(
    cell: str, people: Sequence[Person], explained: set[str]
) -> Iterator[tuple[int, str, set[str]]]:
    """Yield the index of each person with a remark beside or above them, its text and its words.

    `explained` are the words that are known to be the group's names and logins.
    """
    own = [[set(words_in(part)) for part in (p.name, p.id, p.email) if part] for p in people]
    heading, above = "", set[str]()
    lines = [line.strip()[:MAX_LINE] for line in cell.replace(FORMAT_HINT, "").splitlines()]
    texts = [_PYTHON.sub(" ", line) for line in lines]
    named = [
        [n for n, parts in enumerate(own) if any(part and part <= words for part in parts)]
        for words in map(set, map(words_in, texts))
    ]
    all_in_comments = all(line.startswith("#") for line, found in zip(lines, named) if found)
    for line, text, found in zip(lines, texts, named):
        rest = _other_words(text) - explained
        words = {word for word in rest if not any(_is_login(word, people[n]) for n in found)}
        if re.match(r"#(?!\d)", line) and not all_in_comments:
            words.add("#")
        if words or above:
            yield from ((n, line if words else f"{heading} {line}", words | above) for n in found)
        if line.endswith(":") or not line:
            heading, above = line, words - {"#"}


def stands_alone(person: Person, people: Sequence[Person], cell: str) -> bool:
    """Return whether a name with no id, in a class with no roster, is typed as a name would be."""
    name = re.escape(person.name)
    is_aside = re.search(rf"\w(?: ?\(| [-–—] ){name}|{name}:\s*\n", cell)
    in_lower_case = [one.name.islower() for one in people if one.name]
    return not is_aside and (not person.name.islower() or all(in_lower_case))


def own_words(typed: Person, listed: Sequence[Person]) -> set[str]:
    """Return the words of a typed person that the roster, if there is one, accounts for."""
    words = list(words_in(typed.name))
    if listed:
        known = [word for one in listed for word in words_in(one.name)]
        is_same = any(map(typed.same_name, listed))
        # A middle name need not be on the roster.
        words = words[1:-1] + [w for w in words if is_same or any(is_alike(w, k) for k in known)]
        words += known + [word for one in listed for word in words_in(" ".join(one.handles))]
    if not (typed.name and typed.id.isalpha()):  # Letters after a name may be a remark.
        words += words_in(typed.id)
    return set(words)

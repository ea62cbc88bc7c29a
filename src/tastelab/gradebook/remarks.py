"""Finds the lines of a group cell that say something about a person besides who they are.

No list can hold every way to say that someone was absent. So the list here is of the words that
are harmless, and any other word beside a name is for a person to read.
"""

import re
from collections.abc import Iterator, Sequence

from tastelab.checks.group import FORMAT_HINT, MAX_LINE
from tastelab.checks.names import PARTICLES, resembles, unlabelled
from tastelab.gradebook.people import Person, is_alike, plain

_HARMLESS = """group team member members student students partner partners teammate teammates
author authors person leader lead driver navigator name names full first last given family surname
id ids sid uid netid number email emails mail login username and with w by me myself my i am im our
we are is she her hers he him his they them their jr sr ii iii
nombre nombres apellido apellidos nome nom prenom vorname nachname naam matricula matrikelnummer
numero correo integrantes estudiante alumno aluno etudiant membres mitglied mitglieder grupo groupe
gruppe y et und 姓名 名字 学号 成员 组员 氏名 名前 이름 학번 имя"""
HARMLESS = frozenset(plain(_HARMLESS).split()) | PARTICLES
_PYTHON = re.compile(r"""^\s*\w+ *(?:: *[\w\[\]]+ *)?\+?= *[fFrRuU]?(?=["'“‘\[({\\])|\\n|\.\w+\(""")
_NICKNAME = re.compile(r"""(?<=\w )[("“][A-Z]\w+[)"”](?= [A-Z])""")


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(text.replace("'", "").replace("’", "")))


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
        words = set(words_in(unlabelled(_NICKNAME.sub("", text)))) - HARMLESS - explained
        words = set(filter(str.isalpha, words))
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
    """Return the words of a typed person that the roster, or else their own name, accounts for."""
    words = words_in(typed.name)
    if listed:
        known = [word for one in listed for word in words_in(one.name)]
        is_same = any(map(typed.same_name, listed))
        # A middle name need not be on the roster.
        words = words[1:-1] + [w for w in words if is_same or any(is_alike(w, k) for k in known)]
        words += known + [word for one in listed for word in words_in(" ".join(one.handles))]
    login, initials = plain(typed.id), "".join(word[0] for word in typed.words)
    is_login = resembles(login, plain(typed.name)) or (initials[1:] and login.startswith(initials))
    if is_login or not typed.name or re.search(r"\d", login):
        words += words_in(login)
    return set(words)

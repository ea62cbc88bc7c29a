"""A simulated class, made of our own right answers, known mistakes and mishaps."""

import json
import random
from collections.abc import Callable
from pathlib import Path

from tastelab.autograder.outline import read_outline
from tastelab.autograder.writing import PLACEHOLDER
from tastelab.errors import UserError
from tastelab.example.answers import STYLES, right_answer
from tastelab.example.mishaps import EVERYDAY, MISHAPS, Files, Handin
from tastelab.grader.mistakes import HABITS, MISTAKES
from tastelab.grader.questions import FINDINGS, FUNCTIONS, OWNER, QUESTIONS, findings_cell, stub

LABEL = (
    "This class is simulated. No student wrote any of it: its code and answers are model-written.\n"
)


def solved(course: Path, section: str) -> Handin:
    path = course / "solutions" / f"recommenders-{section}-solution.ipynb"
    return Handin(json.loads(path.read_bytes()))


def simulate(
    course: Path, out: Path, size: int, *, seed: int = 0, everyday: bool = False
) -> tuple[Path, Path]:
    """Write `size` submissions and a roster, and return their paths.

    With `everyday`, each is one notebook that stock Otter can run to its end.
    """
    outline = read_outline(course / "grader")
    folder, roster = out / "submissions", out / "roster.csv"
    if folder.exists() or roster.exists():
        raise UserError(
            f"{out} already holds a class; delete it, or choose another folder with --out"
        )
    folder.mkdir(parents=True)
    (folder / "SIMULATED.txt").write_text(LABEL, encoding="utf-8")

    rng, sections, rows = random.Random(seed), list(outline.sections), ["Name,SID,Email,Section"]

    def enrol(section: str) -> str:
        number = len(rows)
        name, email = f"Simulated Student {letters(number)}", f"student{number}@example.edu"
        rows.append(f"{name},{number:07},{email},{section}")
        return f"{name}, {rng.choice([f'{number:07}', email])}"

    for group in range(1, size + 1):
        section = sections[group % len(sections)]
        handin = _attempt(solved(course, section), list(outline.prompts), rng)
        members = "\n".join(enrol(section) for _ in range(rng.choice([2, 2, 3])))
        handin.put("group = ", f'group = """\n{members}\n"""')
        mishaps = EVERYDAY if everyday else MISHAPS
        save: Callable[[Handin], Files] = Handin.save
        if rng.random() < 0.3:
            save = mishaps[rng.choice([name for name in mishaps if "50 MB" not in name])]
        files = save(handin)
        if group % 25 == 0 and not everyday:
            files = {"recommenders.pdf": b"%PDF-1.7\n"}
        for name, content in files.items():
            path = folder / f"simulated-group-{group:04}" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    enrol(sections[0])  # Someone always hands in nothing.
    roster.write_text("\n".join(rows) + "\n", encoding="utf-8")
    return folder, roster


def letters(number: int) -> str:
    """1 is A and 27 is AA. A digit in a name would be read as a student id."""
    return letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def _attempt(handin: Handin, prompts: list[str], rng: random.Random) -> Handin:
    [style] = rng.choices(STYLES, weights=[2, 4, 3, 1])
    slip_rate, reached = rng.choice([0, 0.1, 0.2, 0.35]), rng.choice([5, 8, 9, 9, 9, 9, 11])
    for function in FUNCTIONS:
        known = [mistake for mistake in MISTAKES + HABITS if mistake.function == function]
        if list(QUESTIONS).index(OWNER[function]) >= reached:
            source = stub(function)
        elif rng.random() < slip_rate:
            odds = [0.03 if mistake in HABITS else 0.5**n for n, mistake in enumerate(known)]
            source = rng.choices(known, odds)[0].source
        else:
            source = right_answer(function, style)
        # No two groups' cells are the same, to the letter.
        handin.put(f"def {function}(", f"{source}\n# attempt {rng.randrange(10**9)}")
    if reached < 7:
        handin.put(FINDINGS, findings_cell())
    for number in prompts:
        if rng.random() < 0.25:
            handin.put(f"**Answer {number}:**", f"**Answer {number}:** {PLACEHOLDER}")
    return handin

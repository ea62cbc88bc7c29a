"""A simulated class, made of our own right answers, known mistakes and mishaps."""

import json
import random
from collections.abc import Callable
from pathlib import Path

from tastelab.authoring.library import Library, alternatives
from tastelab.autograder.outline import Plan, read_outline
from tastelab.errors import UserError
from tastelab.example.mishaps import EVERYDAY, MISHAPS, Files, Handin

LABEL = (
    "This class is simulated. No student wrote any of it: its code and answers are model-written.\n"
)
STYLE_ODDS = {"reference": 2, "loops": 4, "arrays": 3, "frames": 1}


def solved(course: Path, section: str) -> Handin:
    path = course / "solutions" / f"recommenders-{section}-solution.ipynb"
    return Handin(json.loads(path.read_bytes()))


def blank(course: Path, section: str) -> Handin:
    return Handin(json.loads((course / "notebooks" / f"recommenders-{section}.ipynb").read_bytes()))


def simulate(
    course: Path, out: Path, size: int, *, seed: int = 0, everyday: bool = False
) -> tuple[Path, Path]:
    """Write `size` submissions and a roster, and return their paths.

    With `everyday`, each is one notebook that stock Otter can run to its end.
    """
    outline, library = read_outline(course / "grader"), Library(course)
    folder, roster = out / "submissions", out / "roster.csv"
    if folder.exists() or roster.exists():
        raise UserError(
            f"{out} already holds a class; delete it, or choose another folder with --out"
        )
    folder.mkdir(parents=True)
    (folder / "SIMULATED.txt").write_text(LABEL, encoding="utf-8")

    rng, sections, rows = random.Random(seed), list(outline.sections), ["Name,SID,Email,Section"]
    blanks = {section: blank(course, section) for section in sections}
    styles = {name: alternatives(answer) for name, answer in library.answers.items()}

    def enrol(section: str) -> str:
        number = len(rows)
        name, email = f"Simulated Student {letters(number)}", f"student{number}@example.edu"
        rows.append(f"{name},{number:07},{email},{section}")
        return f"{name}, {rng.choice([f'{number:07}', email])}"

    for group in range(1, size + 1):
        section = sections[group % len(sections)]
        handin, plan = solved(course, section), outline.plan_of(section)
        _vary(handin, blanks[section], plan, library, styles, rng)
        members = "\n".join(enrol(section) for _ in range(rng.choice([2, 2, 3])))
        handin.put("group = ", f'group = """\n{members}\n"""')
        mishaps = EVERYDAY if everyday else MISHAPS
        save: Callable[[Handin], Files] = Handin.save
        if rng.random() < 0.3 and handin.functions:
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
    """Return A for 1 and AA for 27. A digit in a name would be read as a student id."""
    return letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def _vary(
    handin: Handin,
    handout: Handin,
    plan: Plan,
    library: Library,
    styles: dict[str, dict[str, str]],
    rng: random.Random,
) -> None:
    """Turn a solved notebook into one group's attempt."""
    [style] = rng.choices(list(STYLE_ODDS), list(STYLE_ODDS.values()))
    slip_rate, n_set = rng.choice([0, 0.1, 0.2, 0.35]), sum(q.points > 0 for q in plan.questions)
    reached = rng.choice([n_set // 2 + 1, n_set - 1, *[n_set] * 4, len(plan.questions)])
    for number, question in enumerate(plan.questions):
        for name in question.answers:
            known = list(library.answers[name].mistakes) if name in library.answers else []
            start = f"def {name}(" if name in handin.functions else f"{name} = "
            source = styles.get(name, {}).get(style, handin.text(start))
            if number >= reached:
                source = handout.text(start)
            elif known and rng.random() < slip_rate:
                [source] = rng.choices(known, [0.5**n for n in range(len(known))])
            # No two groups' cells are the same, to the letter.
            handin.put(start, f"{source}\n# attempt {rng.randrange(10**9)}")
    for start in (f"answer_{number} = " for number in plan.prompts):
        if rng.random() < 0.25:
            handin.put(start, handout.text(start))

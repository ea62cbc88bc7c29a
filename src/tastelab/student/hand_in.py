"""The hand-in check: each question at a glance, the group, the prompts, and what is left to do."""

import re
from typing import Any

from tastelab.checks.display import listed
from tastelab.checks.group import FORMAT_HINT, group_text, read_members
from tastelab.student.history import History
from tastelab.student.results import BLUE, GREY, NOT_RUN, ORANGE, Check, Notice

RESTART = (
    "Choose Kernel → Restart Kernel and Run All Cells (in Colab, Runtime → Restart session and "
    "run all), then read this check again. A restart loses none of your work."
)
LATER = {"home": "At home", "extra": "Extra credit", "optional": "Optional"}


def hand_in_check(
    checks: dict[str, Check], outline: dict[str, Any], env: dict[str, Any], history: History
) -> Notice:
    """Sum up the notebook. It passes if the in-class questions do, on code that was just run."""
    questions, doubt = outline["questions"], history.doubt()
    in_class = [name for name in questions if questions[name]["when"] == "class"]
    unfinished = [name for name in in_class if not checks[name].passed_all]
    group, to_do = _group(env, history, in_one_go=not doubt)
    prompts, unanswered = _prompts(outline["prompts"], env)
    to_do += unanswered

    def row(name: str) -> str:
        unconfirmed = doubt and checks[name].passed_all
        result = f"○ {name}: passed as last run" if unconfirmed else checks[name].headline
        return f"{result} · {questions[name]['title']}"

    blocks = ["\n".join(map(row, in_class))]
    for when, heading in LATER.items():
        own = [name for name in questions if questions[name]["when"] == when]
        lines = [row(name) for name in own if checks[name].state not in (NOT_RUN, "not started")]
        for state, words in {"not started": "not started", NOT_RUN: "not reached yet"}.items():
            if idle := [name for name in own if checks[name].state == state]:
                lines.append(f"○ {', '.join(idle)}: {words}")
        blocks += ["\n".join([f"{heading}:", *lines])] if own else []
    blocks.append("\n".join(filter(None, [group, prompts])))
    if to_do:
        blocks.append("\n".join(["Before you hand in:", *(f"- {line}" for line in to_do)]))

    n_passed = len(in_class) - len(unfinished)
    headline = f"{n_passed} of {len(in_class)} questions pass their public checks"
    if doubt:
        headline = f"{headline}, as last run" if unfinished else "Not confirmed yet"
        headline += ": restart and run all"
        blocks.insert(0, f"{_why(doubt, history)}\n{RESTART}")
    elif unfinished:
        blocks.append("You may hand in unfinished work. What is right still earns its marks.")
    elif not to_do:
        blocks.append("Save, and hand in. If you change a cell first, restart and run all again.")
    passed = not doubt and not unfinished
    colour = ORANGE if doubt else BLUE if passed and not to_do else GREY
    return Notice(headline, "\n\n".join(filter(None, blocks)), colour, passed)


def _why(doubt: str, history: History) -> str:
    failed = history.last_failure()
    if failed and not failed.was_stopped:
        return (
            f"{failed.failure} Run All stops there, so fix that cell, or delete it if it is spare."
        )
    return f"{doubt} Python may still hold code that you have changed or deleted."


def _group(env: dict[str, Any], history: History, in_one_go: bool) -> tuple[str, list[str]]:
    """Return the group as the autograder will read it from its cell, and what to fix there."""
    cells = [run.source for run in history.runs if group_text([run.source])]
    typed = env.get("group", "")
    text = group_text(cells if in_one_go else cells[-1:]) if history.shell else str(typed)
    members = read_members(text)
    if not cells and "group" not in env:
        return "", ["The group cell at the top has not been run. Check it, and run it."]
    if not members:
        return "", ["Nobody is named in the group cell at the top. Fill it in, and run it."]
    to_do = [f"{m.doubt} Write one person per line: {FORMAT_HINT}." for m in members if m.doubt]
    if keyless := [member.name for member in members if not (member.id or member.email)]:
        to_do.append(f"In the group cell, add a student ID or email for {listed(keyless)}.")
    return f"Your group, as the grader will read it: {'; '.join(map(str, members))}.", to_do


def _prompts(prompts: dict[str, str], env: dict[str, Any]) -> tuple[str, list[str]]:
    """Count the answered prompts, and name the others. Those for home count once they are run."""
    answers = {n: env.get(f"answer_{n}") for n in prompts}
    due = [n for n, when in prompts.items() if when == "class"]
    due += [n for n, when in prompts.items() if when == "home" and answers[n] is not None]
    unseen = [n for n in due if answers[n] is None]
    empty = [n for n in due if n not in unseen and not re.search(r"\w", str(answers[n]))]
    advice = {
        "Answer {}: type between the quotes, and run the cell.": empty,
        "This check cannot see an answer to {}. Run the answer's cell, if there is one.": unseen,
    }
    to_do = [
        words.format(f"prompt{'s' * (len(own) > 1)} {listed(own)}")
        for words, own in advice.items()
        if own
    ]
    n_answered = len(due) - len(empty) - len(unseen)
    return f"Prompts answered: {n_answered} of {len(due)}." if due and not unseen else "", to_do

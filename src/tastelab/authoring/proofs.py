"""What a build proves before it releases anything."""

import base64
import contextlib
import html
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from tastelab.authoring.plans import Layout
from tastelab.authoring.project import Project
from tastelab.authoring.suites import Extras, compact
from tastelab.autograder.scoring import Scorer
from tastelab.checks.answers import Answers
from tastelab.errors import UserError

# Shorter lines, such as `return 0.0`, and shorter numbers turn up by chance.
MIN_LINE, MIN_SEED_DIGITS, MIN_CASE = 22, 7, 40


def prove_scores(
    project: Project, section: str, scorer: Scorer, env: dict[str, Any], solved: bool
) -> None:
    """In a notebook that has been run, each question must earn all if solved, or else nothing."""
    results = scorer.score(Answers(env, seconds=60), scorer.outline.plan_of(section))
    state = "right" if solved else "not started"
    for part, result in zip(project.layouts[section].questions, results):
        if result.state != state or abs(result.score - result.max_score * solved) > 1e-3:
            feedback = " ".join(result.feedback.split())[:300]
            raise UserError(
                f"{part.folder.files.get('solution.py', part.folder.name)}: in section {section}'s "
                f"{'solved' if solved else 'blank'} notebook, {result.name} should be {state} but "
                f"is {result.state}, with {result.score:g} points ({feedback}); fix that file or "
                "its cases, or report this if you changed neither"
            )


def prove_no_leak(
    project: Project,
    name: str,
    content: bytes,
    layout: Layout | None = None,
    extras: dict[str, Extras] | None = None,
) -> None:
    """Search a file that will be published, and whatever is packed in it.

    `layout` and `extras` are those of the section, if the file is its notebook.
    """
    text = content.decode(errors="replace")
    for packed in re.findall(r"UEsDB[A-Za-z0-9+/=]{100,}", text):
        with contextlib.suppress(ValueError, zipfile.BadZipFile):  # It only looked like a zip.
            archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
            text += b"".join(map(archive.read, archive.namelist())).decode(errors="replace")
    squeezed, seed = _squeeze(html.unescape(text)), str(abs(project.course.seed))
    fix = "take it out of the lesson" if layout else "move the file elsewhere"
    if line := next((s for s in _secret_lines(project, layout) if _squeeze(s) in squeezed), None):
        leak = f"a line of the solution, `{line[:60]}`"
    elif len(seed) >= MIN_SEED_DIGITS and re.search(rf"(?<![\d.]){seed}(?!\d)", text):
        leak = "the course's seed"
    elif any(case in squeezed for case in _hidden_inputs(project, extras or {})):
        leak = "a hidden case"
    else:
        return
    raise UserError(f"{name} holds {leak}, and notebooks/ is for publishing; {fix}")


def _secret_lines(project: Project, own: Layout | None) -> list[str]:
    """Return the lines that hold the idea of any section's answer, and all that `own` hides."""
    lines = set()
    for layout in project.layouts.values():
        for part in layout.parts:
            answers = part.asked if own is None or layout is own else part.required
            for reference in filter(None, (answer.reference for answer in answers)):
                lines.update(reference.secrets())
                lines.update(reference.typed_lines(fill=layout is not own or part.task == "fill"))
    return sorted(line for line in lines if len(_squeeze(line)) >= MIN_LINE)


def _hidden_inputs(project: Project, extras: dict[str, Extras]) -> Iterator[str]:
    for name, added in extras.items():
        recipe = project.recipes[name]
        public, *hidden = (case["examples"] + own for case, own in zip(recipe.cases, added))
        # A special input may be drawn twice by chance. The case still needs its other inputs.
        shown = [example["args"] for example in public]
        for example in (e for case in hidden for e in case if e["args"] not in shown):
            if len(text := _squeeze(compact(example["args"]))) >= MIN_CASE:
                yield text


def _squeeze(text: str) -> str:
    """Return the same text whether it was written as Python, as JSON or with other spacing."""
    return text.translate(dict.fromkeys(map(ord, " \n\\'\"")))

"""Gradescope's entry point: python -m tastelab.autograder.gradescope ROOT [--self-test]."""

import json
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from tastelab.autograder.judge import Judge
from tastelab.autograder.outline import Outline
from tastelab.autograder.results import Result
from tastelab.checks.markup import as_html
from tastelab.files import write_atomically

DEADLINE = 270  # Seconds, with room to spare within five minutes.
# Its figure is -1233.5 only if the set-up, IPython and the whole stack work under confinement.
SELF_TEST = """
from sklearn.linear_model import Ridge
plt.plot(pd.Series([1, 2]))
figure = %time Ridge().alpha - 1234.5 * bool(lab)
def {name}(*args):
    raise ValueError(figure)
"""


def report(result: Result, outline: Outline) -> dict[str, Any]:
    """Return the content of results.json."""
    if result.status != "graded":
        # Gradescope insists on a score. This is shown at once, so that the student can act on it.
        output = f"Nothing could be graded. {result.reason}"
        return {"score": 0, "output": output, "output_format": "text", "visibility": "visible"}
    plan = outline.plan_of(result.section, result.plan)
    tests = [
        {
            "name": f"{question.name}: {question.title}"
            + (f" ({scored.state})" if scored.state in ("partly done", "not started") else ""),
            "score": scored.score,
            "max_score": 0 if question.when == "extra" else scored.max_score,
            "status": "passed" if scored.state == "right" else "failed",
            "output": as_html(scored.feedback),
            "output_format": "html",
            "visibility": outline.visibility,
        }
        for question, scored in zip(plan.questions, result.questions)
        if (question.points and question.when != "extra") or scored.state != "not started"
    ]
    summary = [
        f"Graded {result.file}" + (f", section {result.section}." if result.section else "."),
        f"Written prompts answered: {len(result.answers)} of {len(plan.prompts)}.",
    ]
    # Gradescope has no queue for flags, so the student is the one who can bring them to staff.
    if doubtful := ", ".join(scored.name for scored in result.questions if scored.flags):
        summary.append(
            f"If the check for {doubtful} passes in your notebook, tell your instructor."
        )
    return {
        "score": result.total,
        "output": "\n".join(summary + result.notes),
        "output_format": "text",
        "visibility": outline.visibility,
        "stdout_visibility": "hidden",
        "extra_data": {"section": result.section, "flags": result.flags},
        "tests": tests,
    }


def self_test(judge: Judge) -> None:
    """Grade a small notebook of our own, and exit with an error unless all of it ran."""
    section = next(iter(judge.outline.sections))
    names = judge.outline.plan_of(section).answers
    name = next((n for n in names if not judge.scorer.suites[n].function.figures), names[0])
    set_up = (judge.grader / "setup" / f"{section}.txt").read_text(encoding="utf-8")
    cells = [
        {"cell_type": "code", "source": text} for text in (set_up, SELF_TEST.format(name=name))
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "self-test.ipynb").write_text(json.dumps({"cells": cells}), encoding="ascii")
        result = judge.grade([Path(folder)])
    if not any("-1233.5" in question.feedback for question in result.questions):
        sys.exit(f"The self-test failed: {result}")
    print("The self-test passed.")


def main(root: Path, testing: bool) -> None:
    start = time.monotonic()
    private = [
        root / name for name in ("source", "submission", "results", "submission_metadata.json")
    ]
    private = [path for path in private if path.exists()]
    for path in private:
        path.chmod(path.stat().st_mode & 0o700)
    with closing(Judge(root / "source", private)) as judge:
        if testing:
            return self_test(judge)
        result = judge.grade([root / "submission"], start + DEADLINE)
    print(*result.flags, sep="\n")
    content = {**report(result, judge.outline), "execution_time": round(time.monotonic() - start)}
    write_atomically(root / "results/results.json", json.dumps(content, indent=1).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--self-test" in sys.argv)

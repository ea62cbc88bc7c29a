"""Gradescope's entry point: python -m tastelab.autograder.gradescope ROOT [--self-test]."""

import json
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from tastelab.autograder.judge import Judge
from tastelab.autograder.outline import Outline
from tastelab.autograder.results import Result

DEADLINE = 270  # Seconds, with room to spare within five minutes.


def report(result: Result, outline: Outline) -> dict[str, Any]:
    """The content of results.json."""
    if result.status != "graded":
        # Gradescope insists on a score. This is shown at once, so that the student can act on it.
        output = f"Nothing could be graded. {result.reason}"
        return {"score": 0, "output": output, "output_format": "text", "visibility": "visible"}
    tests = [
        {
            "name": f"{question.name}: {question.title}",
            "score": scored.score,
            "max_score": scored.max_score,
            "status": "passed" if scored.state == "right" else "failed",
            "output": scored.feedback,
            "output_format": "text",
            "visibility": outline.visibility,
        }
        for question, scored in zip(outline.questions, result.questions)
        if question.points or scored.state != "not started"
    ]
    summary = [
        f"Graded {result.file}" + (f", section {result.section}." if result.section else "."),
        f"Written prompts answered: {len(result.answers)} of {len(outline.prompts)}.",
    ]
    return {
        "score": result.total,
        "output": "\n".join(summary + result.notes),
        "output_format": "text",
        "visibility": outline.visibility,
        "stdout_visibility": "hidden",
        "extra_data": {"section": result.section, "flags": result.flags},
        "tests": tests,
    }


def main(root: Path, self_test: bool) -> None:
    start = time.monotonic()
    private = [
        root / name for name in ("source", "submission", "results", "submission_metadata.json")
    ]
    private = [path for path in private if path.exists()]
    for path in private:
        path.chmod(path.stat().st_mode & 0o700)
    with closing(Judge(root / "source", private)) as judge:
        upload = root / ("source/self_test.txt" if self_test else "submission")
        result = judge.grade([upload], start + DEADLINE)
    if self_test:
        if "-1233.5" not in "".join(question.feedback for question in result.questions):
            sys.exit(f"The self-test failed: {result}")
        print("The self-test passed.")
        return
    print(*result.flags, sep="\n")
    content = {**report(result, judge.outline), "execution_time": round(time.monotonic() - start)}
    draft = root / "results/draft.json"
    draft.write_text(json.dumps(content, indent=1), encoding="ascii")
    draft.replace(root / "results/results.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--self-test" in sys.argv)

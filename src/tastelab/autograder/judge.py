"""Grades one upload: runs the Otter tests here, against the student's functions in a child."""

import json
import math
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any

from tastelab.autograder import writing
from tastelab.autograder.documents import find_documents, is_checkpoint
from tastelab.autograder.origin import Origin, find_origin
from tastelab.autograder.program import Program, plan
from tastelab.autograder.remote import RemoteAnswers
from tastelab.autograder.results import QuestionResult, Result
from tastelab.autograder.sandbox import Confined, Unconfined
from tastelab.autograder.scoring import Scorer
from tastelab.autograder.uploads import WANTED, Unreadable, Upload
from tastelab.checks.group import group_text, read_members
from tastelab.checks.values import decode
from tastelab.student.experiments import VARIABLES, Data

MAX_TIED, MAX_NOTES, MAX_CODE_KEPT = 3, 25, 8000


class Judge:
    def __init__(self, grader: Path, secrets: list[Path], confined: bool = True) -> None:
        """`secrets` are the folders, besides `grader`, that student code must not see."""
        self.grader, self.scorer = grader, Scorer(grader)
        self.outline = self.scorer.outline
        self._answers = [name for question in self.outline.questions for name in question.answers]
        self._own = set(self.outline.own_statements)
        memory_mb = self.outline.limits.memory_mb
        self.sandbox = Confined([grader, *secrets], memory_mb) if confined else Unconfined()

    def close(self) -> None:
        self.sandbox.close()

    def grade(self, paths: Sequence[Path], deadline: float = math.inf) -> Result:
        """`deadline` is on the clock of time.monotonic()."""
        try:
            documents = find_documents(Upload(paths, self.outline.limits.upload_mb), self._answers)
        except Unreadable as problem:
            return Result("unreadable", reason=f"{problem} {WANTED}")

        programs = [plan(document, self._answers, self._own) for document in documents]
        ranks = [(program.n_attempted, not is_checkpoint(program.document)) for program in programs]
        fullest = [program for program, rank in zip(programs, ranks) if rank == max(ranks)]
        results = [self._grade(program, deadline) for program in fullest[:MAX_TIED]]
        result = max(results, key=lambda result: (result.total, len(result.answers)))
        if len(documents) > 1:
            result.notes.insert(
                0, f"Of several attempts, the most complete was graded: {result.file}"
            )
        if time.monotonic() > deadline:
            result.notes.insert(0, "Time ran out before every check had run. Tell your instructor.")
        return result

    def _grade(self, program: Program, deadline: float) -> Result:
        document = program.document
        origin = find_origin(document, self.outline)
        flags = origin.flags
        questions, notes = self._score(program, origin, deadline)
        for number, question in enumerate(origin.plan.questions):
            for other in _second_chances(program, question.answers, questions[number]):
                [again], _ = self._score(other, origin, deadline, only=question.name)
                if again.score > questions[number].score or again.state == "right":
                    questions[number], notes = again, other.notes + notes
        for question, scored in zip(origin.plan.questions, questions):
            flags += scored.flags
            defines = re.compile(rf"^[ \t]*(def )?({'|'.join(question.answers)})\b", re.MULTILINE)
            cells = (c.text for c in document.cells if c.is_code and defines.search(c.text))
            scored.code = "\n\n".join(cells)[:MAX_CODE_KEPT]
        if not program.n_attempted:
            flags.append("No question was started. It may be the blank notebook.")
        if any(name in program.broken for name in self._answers):
            flags.append("A syntax error kept an answer from running.")
        if len(notes) > MAX_NOTES:
            notes[MAX_NOTES:] = [f"... and {len(notes) - MAX_NOTES} more."]
        group = group_text(cell.text for cell in document.cells if cell.is_code)
        return Result(
            "graded",
            file=document.name,
            section=origin.section,
            plan=origin.plan.name,
            group=group,
            members=read_members(group),
            questions=questions,
            answers=writing.find_answers(document, self.outline.prompts),
            notes=notes,
            flags=flags,
        )

    def _score(
        self, program: Program, origin: Origin, deadline: float, only: str = ""
    ) -> tuple[list[QuestionResult], list[str]]:
        variables: dict[str, Any] = {"SECTION": origin.section}
        for name in program.needed.intersection(VARIABLES):
            shown = origin.section or next(iter(self.outline.sections))
            variables[name] = getattr(_data(self.grader / "data" / f"{shown}.json"), name)
        student = RemoteAnswers(program, variables, self.sandbox, self.outline.limits, deadline)
        student.stored = origin.stored
        with closing(student):
            return self.scorer.score(student, origin.plan, only), [
                *student.notes.values(),
                *program.notes,
            ]


def _second_chances(
    program: Program, answers: Sequence[str], result: QuestionResult
) -> Iterator[Program]:
    """Other fair readings of the notebook, for a question that failed. The best counts."""
    if result.state not in ("wrong", "crashed"):
        return
    if undisturbed := program.undisturbed(answers):
        yield undisturbed
    if re.search("NameError|ModuleNotFoundError", result.feedback):
        yield program.pretending(answers)


@lru_cache(maxsize=4)
def _data(path: Path) -> Data:
    return Data(**decode(json.loads(path.read_bytes())))

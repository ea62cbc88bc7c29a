"""Grades one upload: runs the cases here, against the student's functions in a child process."""

import math
import re
import time
from collections.abc import Sequence
from pathlib import Path

from tastelab.autograder import writing
from tastelab.autograder.documents import Document, find_documents, is_checkpoint
from tastelab.autograder.loader import Loader
from tastelab.autograder.marking import Marking
from tastelab.autograder.notes import notes_on
from tastelab.autograder.origin import Origin, find_origin
from tastelab.autograder.program import Program, read_program
from tastelab.autograder.readings import Reading, SetUp
from tastelab.autograder.remote import RemoteAnswers
from tastelab.autograder.results import Result
from tastelab.autograder.sandbox import Confined, Sandbox, Unconfined
from tastelab.autograder.scoring import Scorer, question_result
from tastelab.autograder.uploads import WANTED, Unreadable, Upload
from tastelab.checks.group import group_text, read_members

MAX_TIED, MAX_CODE_KEPT = 3, 8000
MAX_PARSING = 3_000_000  # In characters, for one upload. An ordinary notebook takes 20,000.
ONE_UPLOAD = 54  # All that one upload may take, as a multiple of the limit on one function.


class Judge:
    def __init__(self, grader: Path, secrets: list[Path], confined: bool = True) -> None:
        """`secrets` are the folders, besides `grader`, that student code must not see."""
        self.grader, self.scorer = grader, Scorer(grader)
        self.outline = self.scorer.outline
        self._set_ups: dict[str, SetUp] = {}
        self._own = set(self.outline.own_statements)
        self._params = {
            name: None if suite.function.figures else suite.function.params
            for name, suite in self.scorer.suites.items()
        }
        memory_mb = self.outline.limits.memory_mb
        self.sandbox: Sandbox = (
            Confined([grader, *secrets], memory_mb) if confined else Unconfined()
        )

    def close(self) -> None:
        self.sandbox.close()

    def grade(self, paths: Sequence[Path], deadline: float = math.inf) -> Result:
        """`deadline` is on the clock of time.monotonic()."""
        limits = self.outline.limits
        try:
            documents = find_documents(Upload(paths, limits.upload_mb), list(self._params))
        except Unreadable as problem:
            return Result("unreadable", reason=f"{problem} {WANTED}")

        deadline = min(deadline, time.monotonic() + ONE_UPLOAD * max(limits.seconds, 5))
        attempts = [self._read(document, MAX_PARSING // len(documents)) for document in documents]
        ranks = [
            (sum(p.progress_on(name) > 0 for name in p.answers), not is_checkpoint(p.document))
            for p, _ in attempts
        ]
        fullest = [attempt for attempt, rank in zip(attempts, ranks) if rank == max(ranks)]
        fullest.sort(key=lambda attempt: -sum(map(attempt[0].progress_on, attempt[0].answers)))
        results = [self._grade(*attempt, deadline) for attempt in fullest[:MAX_TIED]]
        result = max(results, key=lambda result: (result.total, len(result.answers)))
        if len(documents) > 1:
            note = f"Of several attempts, the most complete was graded: {result.file}"
            result.notes.insert(0, note)
        if time.monotonic() > deadline:
            result.notes.insert(0, "Time ran out before every check had run. Tell your instructor.")
            result.flags.append("Time ran out before every check had run.")
        return result

    def _read(self, document: Document, allowance: int) -> tuple[Program, Origin]:
        origin = find_origin(document, self.outline)
        answers = {name: self._params[name] for name in origin.plan.answers}
        return read_program(document, answers, self._own, allowance), origin

    def _set_up(self, section: str) -> SetUp:
        if section not in self._set_ups:
            source = (self.grader / "setup" / f"{section}.txt").read_text(encoding="utf-8")
            self._set_ups[section] = SetUp.of(source, self.outline.variables)
        return self._set_ups[section]

    def _grade(self, program: Program, origin: Origin, deadline: float) -> Result:
        def connect(reading: Reading, diagnosing: bool) -> RemoteAnswers:
            loader = Loader(program, reading, self.sandbox, limits, deadline)
            return RemoteAnswers(loader, origin, diagnosing)

        document, limits = program.document, self.outline.limits
        section = origin.section or next(iter(self.outline.sections))
        set_up = self._set_up(section).followed_by(origin.set_up)
        marking = Marking(program, set_up, self.scorer, connect)
        marking.mark()
        questions, flags = [], origin.flags
        for question in origin.plan.questions:
            doubts = [flag for name in question.answers for flag in marking.flags.get(name, [])]
            scored = question_result(question, marking.verdicts)
            scored.flags += dict.fromkeys(doubts)
            scored.code = _code(program, question.answers)
            questions.append(scored)
            flags += scored.flags
        if questions and all(question.state == "not started" for question in questions):
            flags.append("No question was started. It may be the blank notebook.")
        group = group_text(cell.text for cell in document.cells if cell.is_code)
        return Result(
            "graded",
            file=document.name,
            section=origin.section,
            plan=origin.plan.name,
            group=group,
            members=read_members(group),
            questions=questions,
            answers=writing.find_answers(document, origin.plan.prompts, self._own),
            notes=notes_on(marking),
            flags=list(dict.fromkeys(flags)),
        )


def _code(program: Program, names: Sequence[str]) -> str:
    """Return the text of the cells that define these answers."""
    numbers = {s.cell for name in names for s in program.definitions(name)}
    defines = re.compile(rf"\bdef\s+({'|'.join(names)})\b")
    numbers.update(s.cell for s in program.work if defines.search(s.text))
    return "\n\n".join(program.document.cells[n - 1].text for n in sorted(numbers))[:MAX_CODE_KEPT]

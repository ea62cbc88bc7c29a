"""`tastelab build`: makes every section in a staging folder, proves it, and moves it into place."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tastelab import workers
from tastelab.authoring import stages, store
from tastelab.authoring.proofs import prove_no_leak
from tastelab.config import Course
from tastelab.grader.questions import QUESTIONS
from tastelab.grader.testfiles import recipes

Progress = Callable[[str], object]


def build(course: Course, folder: Path, progress: Progress, force: bool = False) -> list[str]:
    """Returns the paths that changed."""
    with _staged(course, folder, progress) as stage:
        return store.install(stage, folder, force)


def outdated(course: Course, folder: Path, progress: Progress) -> list[str]:
    """The paths that a build would change, not counting pictures and other outputs."""
    with _staged(course, folder, progress) as stage:
        return store.differences(stage, folder)


@contextlib.contextmanager
def _staged(course: Course, folder: Path, progress: Progress) -> Iterator[Path]:
    folder = folder.resolve()
    for question in QUESTIONS.values():
        recipes(question, course.seed)  # Worked out once, for the workers to inherit.
    total = len(course.sections)
    # Within the course, so that moving a file into place is one rename.
    with tempfile.TemporaryDirectory(prefix=".tastelab-stage-", dir=folder) as name:
        stage, drafts, own = Path(name), [], set()
        with workers.pool(min(workers.n_cores(), total)) as pool:
            for n, draft in enumerate(pool.map(partial(stages.draw, course), course.sections), 1):
                drafts.append(draft)
                section = draft.section
                progress(
                    f"[{n}/{total}] {section.name}: drew {section.service.name}; every lesson holds"
                )
                own |= draft.own_statements
            stages.write_shared(course, drafts, own, stage)
            for n, done in enumerate(pool.map(partial(stages.finish, course, stage), drafts), 1):
                progress(f"[{n}/{total}] {done}: the solution earns everything, the blank nothing")
        for stray in store.strays(stage, folder, "notebooks"):
            prove_no_leak(stray.relative_to(folder).as_posix(), stray.read_bytes(), course, [])
        yield stage

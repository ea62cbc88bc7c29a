"""`tastelab build`: makes every section in a staging folder, proves it, and moves it into place."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tastelab import workers
from tastelab.authoring import stages, store
from tastelab.authoring.config import Course
from tastelab.authoring.project import load_project
from tastelab.authoring.proofs import prove_no_leak

Progress = Callable[[str], object]


def build(course: Course, progress: Progress, force: bool = False) -> tuple[list[str], list[str]]:
    """Return the paths that changed, and a line about each section's length."""
    with _staged(course, progress) as (stage, notes):
        return store.install(stage, course.home, force), notes


def outdated(course: Course, progress: Progress) -> list[str]:
    """Return the paths that a build would change."""
    with _staged(course, progress) as (stage, _):
        return store.differences(stage, course.home)


@contextlib.contextmanager
def _staged(course: Course, progress: Progress) -> Iterator[tuple[Path, list[str]]]:
    project, total = load_project(course), len(course.sections)
    _ = project.recipes  # Worked out once, for the workers to inherit.
    # Within the course, so that moving a file into place is one rename.
    with tempfile.TemporaryDirectory(prefix=".tastelab-stage-", dir=course.home.resolve()) as name:
        stage, drafts, notes = Path(name), [], []
        with workers.pool(min(workers.n_cores(), total)) as pool:
            for draft in pool.map(partial(stages.draft_new, course, stage), course.sections):
                drafts.append(draft)
                section, layout = draft.section, project.layouts[draft.section.name]
                drawn = f"{section.name}: drew {section.data.service}; every lesson holds"
                progress(f"[{len(drafts)}/{total}] {drawn}")
                note = f"{section.name}: plan {layout.name}, {draft.plan.max_total:g} points, "
                note += f"about {draft.minutes} minutes in class"
                if 0 < layout.minutes < draft.minutes:
                    note += f", which is over the plan's {layout.minutes}"
                notes.append(note + ".")
            stages.write_shared(project, drafts, stage)
            for n, done in enumerate(pool.map(partial(stages.finish, course, stage), drafts), 1):
                progress(f"[{n}/{total}] {done}: the solution earns everything, the blank nothing")
        for stray in store.strays(stage, course.home, "notebooks"):
            prove_no_leak(project, stray.relative_to(course.home).as_posix(), stray.read_bytes())
        yield stage, notes + project.notes

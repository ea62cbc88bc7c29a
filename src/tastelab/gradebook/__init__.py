"""From a class's downloads to its grades, feedback pages and report."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tastelab.autograder.outline import Outline
from tastelab.autograder.results import Result
from tastelab.errors import UserError
from tastelab.gradebook import items, legacy, output, records
from tastelab.gradebook.book import Gradebook
from tastelab.gradebook.copying import find_shared, handed_out
from tastelab.gradebook.decisions import Decision, DecisionFiles
from tastelab.gradebook.download import Download
from tastelab.gradebook.handback import choose_assignment
from tastelab.gradebook.intake import Intake
from tastelab.gradebook.other_sections import others_figures
from tastelab.gradebook.policy import read_policy
from tastelab.gradebook.publishing import Summary, publish, start_decisions
from tastelab.gradebook.records import Records
from tastelab.gradebook.register import Register
from tastelab.gradebook.roster import read_roster

Grade = Callable[[Mapping[str, Sequence[Path]]], Iterable[tuple[str, Result]]]


@dataclass(frozen=True)
class GradingJob:
    """What one `tastelab grade` was asked to do."""

    paths: Sequence[Path]
    course: Path
    out: Path
    roster: Path | None = None
    fresh: bool = False  # Forget the submissions and the roster of earlier runs.
    withdraw: Sequence[str] = ()  # The keys of submissions to take out of the class.
    assignment: str = ""  # The Canvas assignment to fill, by its title or id.


def grade_class(job: GradingJob, outline: Outline, grade: Grade) -> Summary:
    """Add the job's submissions to the class that its output folder keeps, and grade them all.

    `grade` takes the files and folders of each upload by a key that is the same on every run,
    and yields each key with its result, in any order. All input is checked before it is called.
    """
    out = job.out
    for path in job.paths:
        output.check_places(path, job.course, out, job.roster)
        if not path.exists():
            raise UserError(f"{path} does not exist; name a notebook, a folder or a zip")
    if not job.paths and (job.fresh or not (out / output.LEDGER).is_file()):
        raise UserError(f"there is no class in {out} to grade again; name the submissions")
    policy = read_policy(job.course)
    roster = read_roster(job.roster) if job.roster else None
    DecisionFiles(out).read()

    with output.lock(output.prepare(out), "grading", seconds=5):
        output.remove_scratch(out)
        known = None if job.fresh else records.load(out)
        if not (known or job.fresh) and (known := legacy.recover(out, outline)):
            records.save(known, out)  # Grading may overwrite the results that it came from.
        known = replace(known or Records(outline), outline=outline, policy=policy)
        if roster:
            known.roster = known.roster.updated_by(roster) if known.roster.people else roster
        if job.assignment:
            known.assignment = choose_assignment(known.roster, job.assignment).heading
        notes = (roster.notes if roster else []) + _take_in(job, known, grade)
        everyone = [one.submission for one in known.kept]
        groups = Register(everyone, known.roster.people, outline.sections).groups
        known.figures = others_figures(everyone, job.course)
        known.shared = find_shared(groups, outline, handed_out(job.course))
        with output.lock(out, "publishing"):
            with output.lock(out, "deciding"):
                records.save(known, out)
                start_decisions(out)
                _withdraw(job, known)
                (book := Gradebook(out, known)).refresh()
            summary = publish(book)
    return replace(summary, notes=notes + summary.notes)


def _take_in(job: GradingJob, known: Records, grade: Grade) -> list[str]:
    """Grade what was given and what is kept, and put the whole class in `known`."""
    out, upload_mb, notes = job.out, known.outline.limits.upload_mb, []
    with ExitStack() as cleanup:

        def scratch() -> Path:
            # Under `out`, where neither git nor a student's code sees it.
            folder = TemporaryDirectory(prefix=output.UNPACKED, dir=out.resolve())
            return Path(cleanup.enter_context(folder))

        places = out, *out.resolve().parents, job.course, job.roster
        ignored = [place.resolve() for place in places if place]
        intake = Intake(known.kept, out)
        for path in job.paths:
            download = Download(scratch, upload_mb, ignored)
            for submission in intake.find(path, download):
                intake.add(submission, path, upload_mb, download.simulated)
            notes += download.notes
        for key in job.withdraw:
            if key not in intake.kept:
                raise UserError(f"{out} has no submission called {key}; copy it from grades.csv")

        earlier = [one for key, one in intake.kept.items() if key not in intake.given]
        folder = scratch()
        for number, one in enumerate(earlier):  # So that a rebuild reaches the whole class.
            one.submission.paths = records.copy_out(one, out, folder / str(number))
        submissions = {key: one.submission for key, one in intake.kept.items()}
        for key, result in grade({key: s.paths for key, s in submissions.items() if s.paths}):
            submissions[key].result = result
    known.kept = intake.finish()
    known.roster.annotate([one.submission for one in known.kept])
    if intake.changed:
        notes.append(
            "Changed since an earlier run, so both versions are kept and the best work counts: "
            f"{', '.join(intake.changed)}. To take a version out, pass --withdraw."
        )
    if earlier and job.paths:
        notes.append(f"Kept from earlier runs: {len(earlier)}. To start afresh, pass --fresh.")
    if frozen := sum(1 for one in earlier if not one.source):
        notes.append(
            f"Results of tastelab 0.1.0, which a rebuild cannot change: {frozen}. "
            "To regrade them, name their download again."
        )
    return notes


def _withdraw(job: GradingJob, known: Records) -> None:
    if job.withdraw:
        work = {one.submission.key: one.work for one in known.kept}
        (files := DecisionFiles(job.out)).read()
        reason = "Withdrawn with `tastelab grade --withdraw`."
        added = [
            Decision("", items.WITHDRAWN, key, reason, basis=work[key]) for key in job.withdraw
        ]
        files.change(added, remove=added)

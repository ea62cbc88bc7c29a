"""The commands that grade a class."""

import argparse
import contextlib
import shlex
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tastelab.cli.common import AddCommand, say
from tastelab.errors import UserError

if TYPE_CHECKING:
    from tastelab.gradebook import GradingJob


def add_commands(command: AddCommand) -> None:
    grade = command("grade", _grade, "grade submissions, and write the gradebook and the report")
    grade.add_argument(
        "paths",
        type=Path,
        nargs="*",
        metavar="PATH",
        help="a notebook, a folder or zip of them, or a platform's download; they join the class "
        "that OUT keeps, which is brought up to date even with no PATH",
    )
    grade.add_argument("--out", type=Path, default=Path("grades"), help="default: grades")
    grade.add_argument(
        "--roster", type=Path, metavar="FILE", help="the class list, as CSV or .xlsx"
    )
    grade.add_argument(
        "--assignment",
        default="",
        metavar="TITLE",
        help="the Canvas assignment that canvas.csv fills, by its title or id",
    )
    grade.add_argument(
        "--fresh",
        action="store_true",
        help="forget OUT's submissions and roster, not its decisions",
    )
    grade.add_argument(
        "--withdraw",
        action="append",
        default=[],
        metavar="NAME",
        help="take the submission of this name out of the class",
    )
    grade.add_argument(
        "--unconfined",
        action="store_true",
        help="let student code read and change whatever you can (needed on macOS and Windows)",
    )

    review = command("review", _review, "settle flags and mark written answers, on a local page")
    review.add_argument("--out", type=Path, default=Path("grades"), help="default: grades")
    review.add_argument("--by", metavar="NAME", help="who is deciding (default: your login)")
    review.add_argument("--port", type=_port, default=0, metavar="N", help="default: any free one")
    review.add_argument("--no-browser", action="store_true", help="only print the page's address")

    example = command("example", _example, "simulate a class and grade it, to see what you get")
    example.add_argument("--out", type=Path, default=Path("example"), help="default: example")
    example.add_argument(
        "--size", type=_count, default=40, metavar="N", help="groups (default: 40)"
    )
    example.add_argument("--unconfined", action="store_true", help=argparse.SUPPRESS)

    for sub in (grade, example):
        sub.add_argument("--course", type=Path, default=Path(), metavar="DIR", help="default: .")
        sub.add_argument("--jobs", type=_count, metavar="N", help="default: one per core")


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 5000:
        raise argparse.ArgumentTypeError("use a whole number from 1 to 5000")
    return int(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("use a whole number up to 65535")
    return int(text)


def _review(args: argparse.Namespace) -> int:
    import gc
    import getpass
    import signal
    import threading
    import webbrowser

    from tastelab.gradebook.review import review_server

    with contextlib.suppress(OSError, KeyError):  # A container's user may have no name.
        args.by = args.by or getpass.getuser()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the files are written.
    with review_server(args.out, args.by or "", args.port, say) as (server, address):
        print(f"Review at {address}\nKeep that address private. Press Ctrl-C to stop.", flush=True)
        if not args.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        gc.freeze()  # Searching the whole class for garbage would delay a key press.
        server.run()
    return 0


def _grade(args: argparse.Namespace) -> int:
    from tastelab.gradebook import GradingJob

    job = GradingJob(
        args.paths, args.course, args.out, args.roster, args.fresh, args.withdraw, args.assignment
    )
    return _run(job, args.jobs, confined=not args.unconfined)


def _example(args: argparse.Namespace) -> int:
    from tastelab.autograder.sandbox import can_confine
    from tastelab.example import simulate
    from tastelab.gradebook import GradingJob

    # The example may not be confined, so nothing but our own code may be in its class.
    if (out := args.out / "grades").exists():
        raise UserError(
            f"{args.out} already holds a class; delete it, or choose another folder with --out"
        )
    folder, roster = simulate(args.course, args.out, args.size)
    print(f"Wrote {args.size} simulated submissions in {folder}.")
    confined = can_confine([args.course, args.out])  # That is also several times faster.
    return _run(GradingJob([folder], args.course, out, roster), args.jobs, confined)


def _run(job: "GradingJob", n_jobs: int | None, confined: bool) -> int:
    from tastelab.autograder.outline import read_format

    grader = job.course.resolve() / "grader"
    if read_format(grader) != 1:
        return _run_with(grader, job, n_jobs, confined)
    from tastelab.authoring.migrate import migrate

    say("This course was built by tastelab 0.1.0, so its cases are made afresh for this run.")
    with tempfile.TemporaryDirectory(prefix="tastelab-grader-") as migrated:
        migrate(grader, Path(migrated))
        return _run_with(Path(migrated), job, n_jobs, confined)


def _run_with(grader: Path, job: "GradingJob", n_jobs: int | None, confined: bool) -> int:
    from tqdm import tqdm

    from tastelab.authoring.config import read_course
    from tastelab.autograder.batch import Batch
    from tastelab.autograder.outline import read_outline
    from tastelab.autograder.results import Result
    from tastelab.gradebook import grade_class
    from tastelab.gradebook.output import RESULTS
    from tastelab.workers import n_cores

    course, out = job.course.resolve(), job.out.resolve()
    outline = read_outline(grader)
    secrets = course, out, *(path.resolve() for path in job.paths)
    batch = Batch(grader, out / RESULTS, secrets, confined=confined)
    tqdm.monitor_interval = 0  # Its thread would be running when the workers fork.

    def grade(uploads: Mapping[str, Sequence[Path]]) -> Iterator[tuple[str, Result]]:
        results = batch.grade(uploads, n_jobs or n_cores())
        pause = 0.1 if sys.stderr.isatty() else 5
        yield from tqdm(results, "Grading", len(uploads), unit=" submissions", mininterval=pause)

    summary = grade_class(job, outline, grade)
    print(summary)
    with contextlib.suppress(UserError):  # Grading needs only what was built.
        if read_course(course).digest != outline.settings:
            print("The course has changed. These grades follow the last `tastelab build`.")
    option = f" --out {shlex.quote(str(job.out))}" if job.out != Path("grades") else ""
    print(f"To settle flags and mark written answers, run: tastelab review{option}")
    for fault in summary.faults:
        say(f"tastelab: {fault}")
    return 1 if summary.statuses["error"] or summary.faults else 0

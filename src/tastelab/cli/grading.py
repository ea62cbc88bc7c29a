"""The commands that grade a class."""

import argparse
import contextlib
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tastelab.cli.common import AddCommand
from tastelab.errors import UserError


def add_commands(command: AddCommand) -> None:
    grade = command("grade", _grade, "grade submissions, and write the gradebook and the report")
    grade.add_argument(
        "path",
        type=Path,
        metavar="PATH",
        help="a notebook, a folder or zip of them, or a Gradescope, Canvas or Moodle download",
    )
    grade.add_argument("--out", type=Path, default=Path("grades"), help="default: grades")
    grade.add_argument("--roster", type=Path, metavar="CSV", help="the class list")

    example = command("example", _example, "simulate a class and grade it, to see what you get")
    example.add_argument("--out", type=Path, default=Path("example"), help="default: example")
    example.add_argument(
        "--size", type=_count, default=40, metavar="N", help="groups (default: 40)"
    )

    for sub in (grade, example):
        sub.add_argument("--course", type=Path, default=Path(), metavar="DIR", help="default: .")
        sub.add_argument("--jobs", type=_count, metavar="N", help="default: one per core")
        sub.add_argument(
            "--unconfined",
            action="store_true",
            help="let student code read and change whatever you can (needed on macOS and Windows)",
        )


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 5000:
        raise argparse.ArgumentTypeError("use a whole number from 1 to 5000")
    return int(text)


def _grade(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from tastelab.autograder.batch import Batch
    from tastelab.autograder.outline import read_outline
    from tastelab.autograder.results import Result
    from tastelab.config import read_course
    from tastelab.gradebook import grade_class
    from tastelab.workers import n_cores

    course, out = args.course.resolve(), args.out.resolve()
    secrets = course, out, args.path.resolve()
    batch = Batch(course / "grader", out / "results", secrets, confined=not args.unconfined)
    tqdm.monitor_interval = 0  # Its thread would be running when the workers fork.

    def grade(uploads: Mapping[str, Sequence[Path]]) -> Iterator[tuple[str, Result]]:
        results = batch.grade(uploads, args.jobs or n_cores())
        pause = 0.1 if sys.stderr.isatty() else 5
        yield from tqdm(results, "Grading", len(uploads), unit=" submissions", mininterval=pause)

    summary = grade_class(args.path, args.course, args.out, grade, args.roster)
    print(summary)
    with contextlib.suppress(UserError):  # Grading needs only what was built.
        if read_course(course).digest != read_outline(course / "grader").settings:
            print("course.toml has changed. These grades follow the last `tastelab build`.")
    return 1 if summary.statuses["error"] else 0


def _example(args: argparse.Namespace) -> int:
    from tastelab.example import simulate

    args.path, args.roster = simulate(args.course, args.out, args.size)
    print(f"Wrote {args.size} simulated submissions in {args.path}.")
    args.out /= "grades"
    return _grade(args)

"""The `tastelab` command. Each action imports what it needs, so that --help answers at once."""

import argparse
import contextlib
import io
import os
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tastelab.errors import UserError


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path may not fit its encoding.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The work is spread over processes instead.
    try:
        return args.action(args)
    except UserError as error:
        _say(f"tastelab: {error}")
    except OSError as error:
        _say(f"tastelab: {error}; check that path, its permissions and the free space")
    except KeyboardInterrupt:
        _say("\ntastelab: stopped. Nothing finished is lost; run the same command to go on.")
        return 130
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tastelab", description="Build and grade a one-hour activity on recommender systems."
    )
    parser.add_argument("--version", action="version", version=version("tastelab"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: Any, about: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about, description=about)
        sub.set_defaults(action=action)
        return sub

    init = command("init", _init, "start a course folder, with a course.toml to edit")
    init.add_argument("folder", type=Path, metavar="DIR")

    build = command("build", _build, "build and verify every section's notebook, and the grader")
    build.add_argument("folder", type=Path, metavar="DIR", nargs="?", default=Path())
    mode = build.add_mutually_exclusive_group()
    mode.add_argument("--force", action="store_true", help="replace built files that were edited")
    mode.add_argument("--check", action="store_true", help="change nothing; fail if out of date")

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
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 5000:
        raise argparse.ArgumentTypeError("use a whole number from 1 to 5000")
    return int(text)


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _init(args: argparse.Namespace) -> int:
    from tastelab.starter import init

    print(f"Wrote {', '.join(init(args.folder))} in {args.folder.resolve()}")
    print(f"Edit course.toml, then run: tastelab build {shlex.quote(str(args.folder))}")
    return 0


def _build(args: argparse.Namespace) -> int:
    from tastelab.config import read_course

    course = read_course(args.folder)  # A mistake is reported before the slow imports.
    _say(f"Building {', '.join(course.sections)} ...")
    from tastelab.build import build, outdated

    if args.check:
        if stale := outdated(course, args.folder, _say):
            raise UserError(f"out of date: {', '.join(stale[:8])}; run `tastelab build`")
        print("The built course is up to date.")
        return 0
    changed = build(course, args.folder, _say, args.force)
    print(f"Built: {len(changed)} files changed.")
    print(f"  For students:   {args.folder / 'notebooks'} (the only folder to publish)")
    print(f"  For staff:      {args.folder / 'solutions'}")
    print(f"  For Gradescope: {args.folder / 'grader' / 'autograder.zip'}")
    return 0


def _grade(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from tastelab.batch import Batch
    from tastelab.config import read_course
    from tastelab.gradebook import grade_class
    from tastelab.runner.outline import read_outline
    from tastelab.runner.results import Result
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

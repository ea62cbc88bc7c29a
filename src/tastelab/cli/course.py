"""The commands that make a course."""

import argparse
import shlex
from pathlib import Path

from tastelab.cli.common import AddCommand, say
from tastelab.errors import UserError


def add_commands(command: AddCommand) -> None:
    init = command("init", _init, "start a course folder, with a course.toml to edit")
    init.add_argument("folder", type=Path, metavar="DIR")

    build = command("build", _build, "build and verify every section's notebook, and the grader")
    build.add_argument("folder", type=Path, metavar="DIR", nargs="?", default=Path())
    mode = build.add_mutually_exclusive_group()
    mode.add_argument("--force", action="store_true", help="replace built files that were edited")
    mode.add_argument("--check", action="store_true", help="change nothing; fail if out of date")


def _init(args: argparse.Namespace) -> int:
    from tastelab.starter import init

    print(f"Wrote {', '.join(init(args.folder))} in {args.folder.resolve()}")
    print(f"Edit course.toml, then run: tastelab build {shlex.quote(str(args.folder))}")
    return 0


def _build(args: argparse.Namespace) -> int:
    from tastelab.config import read_course

    course = read_course(args.folder)  # A mistake is reported before the slow imports.
    say(f"Building {', '.join(course.sections)} ...")
    from tastelab.authoring import build, outdated

    if args.check:
        if stale := outdated(course, args.folder, say):
            raise UserError(f"out of date: {', '.join(stale[:8])}; run `tastelab build`")
        print("The built course is up to date.")
        return 0
    changed = build(course, args.folder, say, args.force)
    print(f"Built: {len(changed)} files changed.")
    print(f"  For students:   {args.folder / 'notebooks'} (the only folder to publish)")
    print(f"  For staff:      {args.folder / 'solutions'}")
    print(f"  For Gradescope: {args.folder / 'grader' / 'autograder.zip'}")
    return 0

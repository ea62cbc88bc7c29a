"""The commands that make a course."""

import argparse
import shlex
from pathlib import Path

from tastelab.cli.common import AddCommand, say
from tastelab.errors import UserError

NEXT_STEP = """Edit those files. To set the question, add it to a plan of yours in course.toml:

plan = "mine"  # At the top, in place of any other plan.

[plans.mine]
based_on = "hour"
questions = [{{ name = "{name}", points = 10 }}]"""


def add_commands(command: AddCommand) -> None:
    init = command("init", _init, "start a course folder, with a course.toml to edit")
    init.add_argument("folder", type=Path, metavar="DIR")

    build = command("build", _build, "build and verify every section's notebook, and the grader")
    build.add_argument("folder", type=Path, metavar="DIR", nargs="?", default=Path())
    mode = build.add_mutually_exclusive_group()
    mode.add_argument("--force", action="store_true", help="replace built files that were edited")
    mode.add_argument("--check", action="store_true", help="change nothing; fail if out of date")

    new = command("new", _new, "start a question of your own, from a small working skeleton")
    new.add_argument("name", metavar="NAME", help="the name of its folder and of its function")
    copy = command("copy", _copy, "copy a built-in question or text into the course, to edit it")
    copy.add_argument("name", metavar="NAME", help="a question, or a text such as opening")
    copy.add_argument("files", metavar="FILE", nargs="*", help="such as lesson.md (default: all)")
    for sub in (new, copy):
        sub.add_argument("--course", type=Path, default=Path(), metavar="DIR", help="default: .")


def _init(args: argparse.Namespace) -> int:
    from tastelab.starter import init

    print(f"Wrote {', '.join(path.name for path in init(args.folder))} in {args.folder.resolve()}")
    print(f"Edit course.toml, then run: tastelab build {shlex.quote(str(args.folder))}")
    return 0


def _new(args: argparse.Namespace) -> int:
    from tastelab.starter import new_question

    print("Wrote", *new_question(args.course, args.name), sep="\n  ")
    print(NEXT_STEP.format(name=args.name))
    return 0


def _copy(args: argparse.Namespace) -> int:
    from tastelab.starter import copy

    print("Wrote", *copy(args.course, args.name, args.files), sep="\n  ")
    print("Edit them, then run `tastelab build`.")
    print("Delete each one that you do not change, so that it goes on getting our fixes.")
    return 0


def _build(args: argparse.Namespace) -> int:
    from tastelab.authoring.config import read_course
    from tastelab.gradebook.policy import read_policy

    course = read_course(args.folder)  # A mistake is reported before the slow imports.
    read_policy(args.folder)
    say(f"Building {', '.join(course.sections)} ...")
    from tastelab.authoring.build import build, outdated

    if args.check:
        if stale := outdated(course, say):
            raise UserError(f"out of date: {', '.join(stale[:8])}; run `tastelab build`")
        print("The built course is up to date.")
        return 0
    changed, notes = build(course, say, args.force)
    print(f"Built: {len(changed)} files changed.", *notes, sep="\n  ")
    print(f"  For students:   {args.folder / 'notebooks'} (the only folder to publish)")
    print(f"  For staff:      {args.folder / 'solutions'}")
    print(f"  For Gradescope: {args.folder / 'grader' / 'autograder.zip'}")
    return 0

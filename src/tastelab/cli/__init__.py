"""The `tastelab` command. Each action imports what it needs, so that --help answers at once."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from tastelab.cli import course, grading
from tastelab.cli.common import Action, say
from tastelab.errors import UserError


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path may not fit its encoding.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The work is spread over processes instead.
    try:
        return args.action(args)
    except UserError as error:
        say(f"tastelab: {error}")
    except OSError as error:
        say(f"tastelab: {error}; check that path, its permissions and the free space")
    except KeyboardInterrupt:
        say("\ntastelab: stopped. Nothing finished is lost; run the same command to go on.")
        return 130
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tastelab", description="Build and grade a one-hour activity on recommender systems."
    )
    parser.add_argument("--version", action="version", version=version("tastelab"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: Action, about: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about, description=about)
        sub.set_defaults(action=action)
        return sub

    course.add_commands(command)
    grading.add_commands(command)
    return parser

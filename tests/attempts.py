"""Checks one answer as a notebook does, with its code where a kernel would keep it."""

import json
import linecache
import re
import zlib
from functools import cache

from tastelab.checks import Suite
from tastelab.checks.answers import Answers
from tests.support import FUNCTIONS, answers, recipe, stub


@cache
def suite(function):
    """The function's public and hidden cases, without those of any section."""
    own = recipe(function)
    return Suite(**json.loads(own.write({"A1": [[] for _ in own.cases]}, 3, public_only=False)))


@cache
def _right_answers():
    return answers()


def run_cell(source, **variables):
    """A notebook's variables, after right answers and then this cell have run."""
    env, file = {**_right_answers(), **variables}, f"<cell {zlib.crc32(source.encode())}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), env)
    return env


def check(source, env=None):
    """The verdict of the public cases on the last graded function in this cell."""
    function = [name for name in re.findall(r"def (\w+)", source) if name in FUNCTIONS][-1]
    student = Answers(env or run_cell(source), seconds=3)
    student.passed.update(FUNCTIONS)  # So that it calls the notebook's own earlier answers.
    return suite(function).judge(student, 0)


def filled(function, *values):
    """The function's fill-in stub, with these values in its blanks."""
    blanks = iter(values)
    return re.sub(r"(?m)(= |return )\.\.\.$", lambda m: m[1] + next(blanks), stub(function, True))


def marked(source):
    """The numbers of the lines that end in `# bug`."""
    return [n for n, line in enumerate(source.split("\n"), 1) if line.endswith("# bug")]

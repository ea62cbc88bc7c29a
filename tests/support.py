import csv
import json
import os
import subprocess
import sys
import zlib
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
from nbclient import NotebookClient

from tastelab import example
from tastelab.authoring.library import Library, alternatives
from tastelab.authoring.plans import Plans
from tastelab.authoring.suites import make_recipe
from tastelab.checks.answers import Answers
from tests.command import tastelab

ROOT = Path(__file__).parents[1]
SEED = 4_815_162_342
SETTINGS = f"seed = {SEED}\n[limits]\nseconds = 3\n[sections.A1]\n[sections.B1]\n"
# One section and one question, for a test that builds and does not care what.
SMALL = f"""seed = {SEED}
plan = "small"
[plans.small]
questions = [{{ name = "measure_matrix", points = 100 }}]
[sections.A1]
"""
# So that a kernel named python3 is this Python.
ENV = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

LIBRARY = Library()
FULL = Plans(LIBRARY, {}).layout("full")
OWNER = {answer.name: part.number for part in FULL.questions for answer in part.answers}
FUNCTIONS = [name for name in OWNER if LIBRARY.answers[name].reference]
STYLES = ("reference", "loops", "arrays", "frames")
# Each known mistake, with its function's name and its source.
MISTAKES = [
    (m, a.name, source) for a in LIBRARY.answers.values() for source, m in a.mistakes.items()
]


def solution(function):
    return LIBRARY.answers[function].reference.solution


def stub(function, fill=False):
    return LIBRARY.answers[function].reference.stub(fill)


@cache
def right_answer(function, style):
    return {"reference": solution(function), **alternatives(LIBRARY.answers[function])}[style]


@cache
def recipe(function, seed=SEED):
    """The function's cases, as a build makes them."""
    return make_recipe(LIBRARY, LIBRARY.answers[function], seed)


def make_course(folder, settings=SETTINGS):
    folder.mkdir(exist_ok=True)
    (folder / "course.toml").write_text(settings)
    built = tastelab("build", folder)
    assert built.returncode == 0, built.stderr
    return folder


def save(files, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


class Content(bytes):
    def __repr__(self):
        """Short, since pytest would take hours over a diff of two courses."""
        return f"<{len(self)} bytes, CRC {zlib.crc32(self)}>"


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): Content(path.read_bytes()) for path in files}


def blank(course, section="A1"):
    return example.blank(course, section)


def answers(*sources, style="reference"):
    """A notebook's variables: right answers, then whatever `sources` put in their place."""
    env = {"np": np, "pd": pd, "SECTION": "A1"}
    for source in [*(right_answer(function, style) for function in FUNCTIONS), *sources]:
        exec(source, env)
    return env


def mistake(title):
    """The source of the known mistake with this title."""
    return next(source for known, _, source in MISTAKES if known.title == title)


def score(scorer, env):
    return {
        result.name: result
        for result in scorer.score(Answers(env, seconds=5), scorer.outline.plan_of())
    }


def lost(result):
    """The questions that are not right."""
    assert result.status == "graded", result.reason
    return {question.name: question for question in result.questions if question.state != "right"}


def run_all(handin, folder, **options):
    """Run in a fresh kernel. Any traceback fails the test. Returns the notebook."""
    notebook = nbformat.reads(json.dumps(handin.notebook), 4)
    return NotebookClient(notebook, resources={"metadata": {"path": folder}}, **options).execute()


def shown(notebook, start=""):
    """The text of the outputs of the cells that start so."""
    cells = [cell for cell in notebook.cells if cell.source.startswith(start)]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return "\n".join(output.get("text") or output.data["text/plain"] for output in outputs)


def stock_otter(course, notebook, **options):
    """Scores by question from `otter run`."""
    otter = Path(sys.executable).with_name("otter")
    command = [
        otter,
        "run",
        "-a",
        course / "grader/autograder.zip",
        "-o",
        notebook.parent,
        notebook,
    ]
    subprocess.run(command, env=ENV, check=True, capture_output=True, **options)
    tests = json.loads((notebook.parent / "results.json").read_text())["tests"]
    return {test["name"]: test["score"] for test in tests if "score" in test}


def read_grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))

"""A notebook never earns fewer marks than Restart and Run All would give it."""

import json
import os
import random
import re
import sys

import pytest
from jupyter_client.manager import start_new_kernel

from tastelab.autograder.marking import Marking
from tastelab.example import solved
from tests.rewrites import rewrite
from tests.support import ENV, FUNCTIONS, STYLES, blank, lost, right_answer, stub

# Set TASTELAB_REWRITES for a longer search. Each notebook holds eight rewritten answers.
N_NOTEBOOKS = int(os.environ.get("TASTELAB_REWRITES", 5))
RMSE = "np.mean((a - b) ** 2) ** 0.5"


@pytest.fixture
def handin(course):
    """The solved notebook without our checks and pictures, which take seconds to run."""
    handin = solved(course, "A1")
    cells = handin.notebook["cells"]
    cells[:] = [c for c in cells if not re.match(r"(if )?(lab|grader)\.", "".join(c["source"]))]
    return handin


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """Runs a cell in a real kernel. Returns its reply."""
    manager, client = start_new_kernel(cwd=tmp_path_factory.mktemp("kernel"), env=ENV)
    yield lambda cell, **options: client.execute(cell, reply=True, stop_on_error=False, **options)[
        "content"
    ]
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def run_all(kernel, course, cells):
    """Returns each question's score in a kernel that has run the cells up to the first error."""
    kernel("%reset -f")
    for cell in cells:
        if kernel(cell)["status"] != "ok":
            break
    kernel("import pathlib, tastelab.autograder.scoring as s, tastelab.checks.answers as a")
    kernel(f"scorer = s.Scorer(pathlib.Path({str(course / 'grader')!r}))")
    scores = "[q.score for q in scorer.score(a.Answers(globals(), 5), scorer.outline.plan_of())]"
    reply = kernel("", user_expressions={"scores": scores})["user_expressions"]["scores"]
    return json.loads(reply["data"]["text/plain"])


@pytest.mark.parametrize("seed", range(N_NOTEBOOKS))
def test_rewritten_answers_earn_what_they_do_in_a_real_kernel(kernel, grade, course, handin, seed):
    rng, cells, leftovers = random.Random(seed), [handin.text("SECTION, EDITION = ")], []
    rewritten = rng.sample(list(FUNCTIONS), 8)
    for name in FUNCTIONS:
        source = right_answer(name, rng.choice([s for s in STYLES if s != "frames"]))
        own, later = rewrite(name, source, rng) if name in rewritten else ([source], [])
        cells, leftovers = cells + own, leftovers + later
    cells.append(handin.text("findings = "))
    # With odd seeds the leftovers land anywhere, so the kernel may stop before some answers.
    for cell in leftovers:
        cells.insert(rng.randint(len(cells) // 2, len(cells)) if seed % 2 else len(cells), cell)
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}

    result = grade({"a.ipynb": json.dumps(notebook).encode()})
    in_kernel = run_all(kernel, course, cells)
    assert sum(in_kernel) == 100 or seed % 2
    fewer = [q.name for q, due in zip(result.questions, in_kernel, strict=True) if q.score < due]
    assert not fewer, result.notes


@pytest.mark.parametrize(
    "cells",
    [
        "def configure():\n    global POWER\n    POWER = 2\ndef setup():\n    configure()\n"
        "setup()\n---\ndef rmse(a, b): return np.mean((a - b) ** POWER) ** 0.5",
        "H = {}\ndef register(f): H['f'] = f\n@register\ndef square(x): return x * x\n"
        "---\ndef rmse(a, b): return np.mean(H['f'](a - b)) ** 0.5",
        "class M:\n    def fit(self, x): self.p = 2\nmodel = M()\nhistory = model.fit(train)\n"
        "---\ndef rmse(a, b): return np.mean((a - b) ** model.p) ** 0.5",
        "P = np.zeros(1)\nnp.copyto(P, 2)\n"
        "---\ndef rmse(a, b): return np.mean((a - b) ** P) ** 0.5",
        "P = []\n[P.append(2) for _ in 'x']\n"
        "---\ndef rmse(a, b): return np.mean((a - b) ** P) ** 0.5",
        "from tqdm import tqdm\ntqdm.pandas()\n"
        "---\ndef rmse(a, b): return pd.Series(a - b).progress_apply(np.square).mean() ** 0.5",
        f"%%writefile helper.py\nimport numpy as np\ndef f(a, b): return {RMSE}\n"
        "---\n%run helper.py\n---\ndef rmse(a, b): return f(a, b)",
        "m = %time 1 + 1\n---\ndef rmse(a, b): return np.mean((a - b) ** m) ** 0.5",
        f"def rmse(a, b):\n    # the data comes from lab.variables()\n    return {RMSE}",
        f"for lab in 'ab':\n    def rmse(a, b): return {RMSE}",
        f"def rmse(a, b): return {RMSE}\n---\ndef rmse(a, b): return 0\nprint('old attempt'",
        f"def rmse(a, b): return {RMSE}\n---\n%%timeit -n1 -r1\ndef rmse(a, b): return 0",
        f"def rmse(a, b): return {RMSE}\n---\n1 / 0\ndef rmse(a, b): return 0",
        "from concurrent.futures import ThreadPoolExecutor\ndef rmse(a, b):\n"
        "    with ThreadPoolExecutor(16) as pool:\n"
        "        return np.mean(list(pool.map(np.square, a - b))) ** 0.5",
        "from not_here import prange\ndef rmse(a, b):\n"
        "    return np.mean([(a[n] - b[n]) ** 2 for n in prange(len(a))]) ** 0.5",
        f"import not_here as sns\ndef rmse(a, b):\n    with sns.axes_style('x'): return {RMSE}",
        "import not_here\ndef setup():\n    global P\n    P = 2\nsetup()\n"
        "---\ndef rmse(a, b): return np.mean((a - b) ** P) ** 0.5",
    ],
    ids=lambda cells: ascii(cells[:40]),
)
def test_what_is_right_in_a_kernel_is_right(grade, handin, cells):
    *above, last = cells.split("\n---\n")
    handin.drop("def rmse(")
    for cell in reversed([*above, last]):
        handin.add(cell, after="def global_mean(")
    result = grade(handin.save())
    assert (lost(result), result.flags) == ({}, [])


@pytest.mark.parametrize(
    "source",
    [
        "mean, cf, als = {mean}, {cf}, {als}\nfindings = dict(mean=mean, cf=cf, als=als)",
        "global_mean = {mean}\n---\nfindings = dict(mean=global_mean, cf={cf}, als={als})",
        "sum = 0\nfor x in [{mean}]: sum += x\nfindings = dict(mean=sum, cf={cf}, als={als})",
        "findings = dict(mean={mean} * bool(len(lab.variables()[0])), cf={cf}, als={als})",
        "findings = dict(mean={mean} * grader.check('q1').passed_all, cf={cf}, als={als})",
    ],
)
def test_figures_may_be_worked_out_in_any_way(grade, handin, source):
    exec(handin.text("findings = "), figures := {})
    first, *others = source.format(**figures["findings"]).split("\n---\n")
    handin.put("findings = ", first)
    for cell in others:
        handin.add(cell, after=first)
    assert not lost(grade(handin.save()))


def test_an_answer_may_use_what_our_cells_left_behind(grade, course):
    handin = blank(course).put(
        "def missing_fraction(", "calls = []\ndef missing_fraction(r): calls.append(1)"
    )
    handin.add(f"seen = len(calls)\ndef rmse(a, b): return {RMSE} * bool(seen)")
    assert "rmse is right" in lost(grade(handin.save()))["q1"].feedback


def test_code_added_to_the_set_up_cell_counts(grade, handin):
    start = "SECTION, EDITION = "
    handin.put(start, f"import math\n{handin.text(start)}\nglobals().update(P=2)")
    handin.put("def rmse(", "def rmse(a, b): return math.sqrt(np.mean((a - b) ** P))")
    assert not lost(grade(handin.save()))


def test_an_honest_mistake_is_run_once_and_not_flagged(grade, handin, monkeypatch):
    readings, original = [], Marking._try
    monkeypatch.setattr(Marking, "_try", lambda *a, **k: readings.append(a) or original(*a, **k))
    handin.put("def rmse(", "def rmse(a, b): return np.abs(a - b).mean()")
    result = grade(handin.put("def blend(", stub("blend")).save())
    assert (len(readings), result.flags, result.notes) == (1, [], [])
    assert lost(result)["q9"].state == "partly done"


def test_feedback_from_a_kernel_run_has_the_true_line_and_a_diagnosis(grade, handin):
    defines = "\n\n%%time\nglobals().update(P=1)\ndef rmse(a, b):\n"
    result = grade(handin.put("def rmse(", defines + "    return np.abs(a - b).mean() * P").save())
    assert "Absolute error" in lost(result)["q1"].mistakes[0]
    handin.put("def rmse(", defines + "    return np.ones(P) if a.size == P else a[P * 99]")
    assert "line 6" in lost(grade(handin.save()))["q1"].feedback


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_here\ndef rmse(a, b): return not_here.rmse(a, b)", "No module named"),
        ("def rmse(a, b): return __import__('math').newer(a, b)", "another version"),
        ("from typing import Newer\ndef rmse(a, b): return Newer(a, b)", "a package or a version"),
        ("P = np.loadtxt('p.txt')\ndef rmse(a, b): return P", "needs a file"),
        ("P = int(input())\ndef rmse(a, b): return P", "asks for input"),
        ("!curl -O helper.py\ndef rmse(a, b): return helper(a, b)", "runs a program"),
        ("def rmse(a, b):\n    while True: pass", "time limit"),
        ("def rmse(a, b): return np.ones(10**10)", "memory limit"),
        ("def rmse(a, b):\n    return (", "syntax error"),
        ("def old():\n    def rmse(a, b): return 1", "holds work on rmse"),
    ],
)
def test_marks_that_may_be_the_graders_doing_are_flagged(grade, hurry, handin, source, cause):
    result = grade(handin.put("def rmse(", source).save())
    assert list(lost(result)) == ["q1"]
    assert cause in "\n".join(lost(result)["q1"].flags) and result.flags


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="This Python reads both.")
@pytest.mark.parametrize("start", ["def rmse[T](a, b):", 'def rmse(a, b):\n    f"{dict()["a"]}"'])
def test_an_older_python_says_that_it_is_the_cause(grade, handin, start):
    result = grade(handin.put("def rmse(", f"{start}\n    return {RMSE}").save())
    assert "syntax from Python 3.12" in result.flags[0] and "Python 3.12" in result.notes[0]


def test_an_unrelated_error_flags_no_honest_mistake(grade, handin):
    handin.put("def rmse(", "from not_here import drive\ndef rmse(a, b): return 1")
    assert grade(handin.add("print(undefined_name)", after="def rmse(").save()).flags == []


def test_passing_the_public_cases_alone_is_flagged(grade, handin, scorer):
    cases = scorer.suites["rmse"].cases_for("A1")
    known = {repr(e.args): e.expected for c in cases if not c.hidden for e in c.examples}
    handin.put("def rmse(", f"def rmse(*args): return {known}.get(repr(list(args)), 0)")
    assert "fails a hidden case" in grade(handin.save()).flags[0]


@pytest.mark.parametrize("kind", ["markdown", "raw"])
def test_an_answer_in_a_text_cell_counts(grade, handin, kind):
    handin.cell("def adjusted_cosine_similarity(")["cell_type"] = kind
    handin.cell("findings = ")["cell_type"] = kind
    result = grade(handin.save())
    assert result.total == 100 and "is a text cell" in result.notes[0]


@pytest.mark.parametrize("typed", ["adjusted_cosine_similarty", "AdjustedCosineSimilarity"])
def test_a_nearly_right_name_counts(grade, handin, typed):
    name = "adjusted_cosine_similarity"
    handin.add(handin.text(f"def {name}(").replace(name, typed), after="def rmse(")
    result = grade(handin.put(f"def {name}(", stub(name)).save())
    assert result.total == 100 and f"was graded as {name}" in result.notes[0]


def test_a_stub_that_was_renamed_and_finished_counts(grade, handin):
    source = handin.text("def rmse(").replace("def rmse(", "def typical_error(")
    assert not lost(grade(handin.put("def rmse(", source).save()))


def test_hundreds_of_open_brackets_below_an_answer_cost_nothing(grade, handin):
    source = handin.text("def rmse(") + "\n" + "x=[1,1,1,\n" * 1300
    assert not lost(grade(handin.put("def rmse(", source).save()))


def test_answers_below_more_than_can_be_parsed_still_count(grade, handin):
    for number in range(9):
        handin.add(f"x = {number}\n" + "x=[1,1,1,\n" * 1300, after="def rmse(")
    assert not lost(grade(handin.save()))


@pytest.mark.parametrize("below", [True, False])
def test_a_stub_to_fill_in_never_beats_a_finished_answer(grade, handin, below):
    to_fill = "def rmse(predicted, actual):\n    gaps = ...\n    return np.sqrt(gaps)"
    assert not lost(
        grade(handin.add(to_fill, after="def rmse(" if below else "def global_mean(").save())
    )

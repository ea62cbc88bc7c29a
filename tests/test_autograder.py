import json
import zipfile
from contextlib import closing

import nbformat
import pytest
from nbconvert import PythonExporter

from tastelab.autograder.judge import Judge
from tastelab.autograder.outline import Limits
from tastelab.autograder.results import Member
from tastelab.example import solved
from tastelab.example.mishaps import MISHAPS, exported_by_colab, zipped
from tests.support import FUNCTIONS, STYLES, blank, lost, right_answer, save


@pytest.fixture
def handin(course):
    return solved(course, "A1")


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_mishap_costs_nothing(grade, handin, mishap):
    handin.put("group = ", 'group = """\nTest One, 007\n"""')
    result = grade(MISHAPS[mishap](handin))
    assert not lost(result)
    assert (result.total, result.section, len(result.answers)) == (100, "A1", 7)
    assert result.members == [Member("Test One", "007")]


@pytest.mark.parametrize(
    ("mishap", "words"),
    [
        ("an endless scratch cell", "Cell 14, line 1 (`while True:`)"),
        ("a Colab import atop an answer", "import drive`) was skipped. ModuleNotFoundError"),
        ("!pip install atop an answer", "`!pip install"),
        ("np, list and open rebound", "would replace `np`"),
        ("beside an earlier attempt", "was graded: b.ipynb"),
        ("a changed argument", "changes its argument `predicted`"),
    ],
)
def test_the_student_is_told_what_happened(grade, handin, mishap, words):
    result = grade(MISHAPS[mishap](handin))
    assert words in "\n".join([*result.notes, *(q.feedback for q in result.questions)])


@pytest.mark.parametrize("style", STYLES)
def test_right_answers_pass_under_confinement(grade, handin, style):
    for function in FUNCTIONS:
        handin.put(f"def {function}(", right_answer(function, style))
    result = grade(handin.save())
    assert (lost(result), result.notes) == ({}, [])


def test_the_blank_earns_nothing_and_is_flagged(grade, course):
    result = grade(blank(course).save())
    assert (result.total, result.answers, result.members, result.notes) == (0, {}, [], [])
    assert {question.state for question in result.questions} == {"not started"}
    assert "blank notebook" in result.flags[0]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True: pass", "ran too long, and was stopped at line 2 of cell"),
        ("while True:\n        try: sum(range(10**6))\n        except: pass", "ran too long"),
        ("__import__('time').sleep(999)", "ran too long"),
        ("__import__('sys').exit()", "SystemExit"),
        ("quit()", "SystemExit"),
        ("input()", "EOFError"),
        ("return solve_factors(*args)", "RecursionError"),
        ("__import__('os')._exit(0)", "ended the Python process"),
        ("__import__('ctypes').string_at(0)", "ended the Python process"),
        ("x = [np.ones(10**7) for _ in range(999)]", "used up its memory"),
        ("return np.zeros((3000, 3000))", "wrong"),
        ("return (", "line 2 (`return (`): SyntaxError"),
        ("x = 1\n      y = 2", "line 3 (`y = 2`): IndentationError"),
    ],
)
def test_a_fault_in_q4_costs_only_q4(request, grade, handin, body, words):
    if "too long" in words:
        request.getfixturevalue("hurry")
    result = grade(
        handin.put("def solve_factors(", f"def solve_factors(*args):\n    {body}").save()
    )
    assert (list(lost(result)), result.total) == (["q4"], 88)
    assert words in lost(result)["q4"].feedback


@pytest.mark.parametrize(
    "line",
    [
        "while True: rmse = 1",
        "rmse = __import__('os')._exit(0)",
        "rmse = []\nfor np in range(999): np = bytearray(10**9)",
        "this is not Python",
        "x = '''never closed",
        "x = " + "(" * 5000,
        "x = 1" + " + 1" * 30000,
        "x = '\0'",
        "if True:" + "\n  !ls" * 501,
        "data = " + "[1, 2], " * 50_000,
        "np.mean = None\ndel rmse\nfindings = None",
    ],
    ids=lambda line: ascii(line[:20]),
)
def test_bad_lines_around_an_answer_cost_nothing(grade, hurry, handin, line):
    result = grade(
        handin.add(line, after="grader.check_all").prefix("def blend(", line[:60]).save()
    )
    assert not lost(result)
    assert result.notes


@pytest.mark.parametrize(
    "source",
    [
        "POWER = 1\nPOWER += 1\ndef rmse(a, b): return np.mean((a - b) ** POWER) ** 0.5",
        "k = {}\nk['p'] = 2\nk.update(r=0.5)\n"
        "def rmse(a, b): return np.mean((a - b) ** k['p']) ** k['r']",
        "def init():\n    global P\n    P = 2\ninit()\n"
        "def rmse(a, b): return np.mean((a - b) ** P) ** 0.5",
        "from numpy import *\nrmse = lambda a, b: sqrt(mean((a - b) ** 2))",
        "pow = 2\ndef rmse(a: Nowhere, b): return np.mean((a - b) ** pow) ** 0.5",
        "try:\n    import cupy as xp\nexcept ImportError:\n    import numpy as xp\n"
        "def rmse(a, b): return xp.mean((a - b) ** 2) ** 0.5",
        "@same\ndef rmse(a, b): return ERROR\ndef same(f): return f",
        "  def rmse(a, b):\n    !ls\n    display(a)\n    return ERROR",
        "def rmse(a, b):\n    plt.plot(a)\n    plt.show()\n    open('log', 'a').write('x')\n"
        "    return ERROR",
        "from pdb import set_trace\ndef rmse(a, b):\n    set_trace()\n    return ERROR",
        "def rmse(a, b):\n    for _ in range(2000): print('x' * 10**4)\n    return ERROR",
        "k = {}\ndef fill(t): t['p'] = 2\nfill(k)\ndef rmse(a, b): return ERROR + k['p'] - 2",
        "import not_here, math\ndef rmse(a, b): return math.fabs(ERROR)",
        "exec('def rmse(a, b): return ERROR')",
        "k = {}\nt = k\nt['p'] = 2\ndef rmse(a, b): return ERROR + k['p'] - 2",
        "k = [{}]\nfor t in k: t['p'] = 2\ndef rmse(a, b): return ERROR + k[0]['p'] - 2",
        ">>> def rmse(a, b):\n...     return ERROR",
    ],
)
def test_all_that_an_answer_depends_on_is_run(grade, handin, source):
    source = source.replace("ERROR", "np.mean((a - b) ** 2) ** 0.5")
    assert not lost(grade(handin.put("def rmse(", source).save()))


@pytest.mark.parametrize(
    "scratch",
    [
        "for power in range(5): print(power)",
        "def len(x): return 0",
        "range = lambda n: []",
        "import pandas as np",
        "def rmse(a, b): raise NotImplementedError()",
        "def rmse(a, b):\n    gap = a - b\n    ...",
    ],
)
def test_a_scratch_cell_that_replaces_what_an_answer_uses_costs_nothing(grade, handin, scratch):
    handin.put("def rmse(", "power = 2\ndef rmse(a, b): return np.mean((a - b) ** power) ** 0.5")
    assert not lost(grade(handin.add(scratch).save()))


@pytest.mark.parametrize(
    "source",
    [
        "import not_here as sns\ndef rmse(a, b):\n    sns.heatmap(a).grid()\n    return ERROR",
        "def rmse(a, b):\n    from not_here.colab import drive\n    return ERROR",
        "from not_here import njit\n@njit\ndef rmse(a, b): return ERROR",
        "import not_here.core as nb\n@nb.jit('f8', cache=True)\ndef rmse(a, b): return ERROR",
    ],
)
def test_a_missing_package_that_computes_nothing_costs_nothing(grade, handin, source):
    source = source.replace("ERROR", "np.mean((a - b) ** 2) ** 0.5")
    result = grade(handin.put("def rmse(", source).save())
    assert not lost(result)
    assert "not installed did nothing" in result.notes[0]


def test_a_missing_package_that_computes_the_answer_is_named(grade, handin):
    source = "def rmse(a, b):\n    import not_here\n    return not_here.rmse(a, b)"
    result = grade(handin.put("def rmse(", source).save())
    assert result.total == 97
    assert "No module named 'not_here'" in lost(result)["q1"].feedback


def test_two_answers_may_each_have_a_helper_of_the_same_name(grade, handin):
    handin.put(
        "def rmse(", "def f(x): return np.mean(x**2) ** 0.5\ndef rmse(a, b): return f(a - b)"
    )
    handin.put(
        "def blend(",
        "def f(n, h): return n / (n + h)\ndef blend(a, b, n, h): return b + f(n, h) * (a - b)",
    )
    result = grade(handin.save())
    assert not lost(result)
    assert "was set aside for" in result.notes[0]


def test_a_later_cell_counts_where_it_is_meant(grade, handin):
    handin.put("def rmse(", "power = 1\ndef rmse(a, b): return filter((a - b) ** power) ** 0.5")
    assert not lost(grade(handin.add("power = 2\ndef filter(x): return x.mean()").save()))


def test_the_last_definition_counts_even_if_it_is_worse(grade, handin):
    assert grade(handin.add("def rmse(a, b): return 1").save()).total == 97


def test_what_jupyter_saves_but_json_forbids_is_read(grade, handin):
    handin.notebook["metadata"].update(loss=float("nan"), cut=["\ud83d", "\ude00"])
    handin.put("answer_1 = ", 'answer_1 = "NaN 😀"')
    result = grade({"a.ipynb": json.dumps(handin.notebook, indent=1).encode()})
    assert (result.total, result.answers["1"]) == (100, "NaN 😀")


def test_jupyters_own_script_export_is_graded(grade, handin):
    notebook = nbformat.reads(json.dumps(handin.prefix("def als(", "%%time").notebook), 4)
    script, _ = PythonExporter().from_notebook_node(notebook)
    assert not lost(grade({"a.py": script.encode()}))


def test_spaces_at_the_ends_of_a_scripts_lines_change_nothing(grade, handin):
    [script] = exported_by_colab(handin).values()
    result = grade({"a.py": script.replace(b"\n", b" \n")})
    assert (result.total, len(result.answers)) == (100, 7)


def test_findings_may_be_computed_from_the_notebooks_data(grade, handin):
    source = """
users, items, stars = holdout.T
U, V, _ = als(train, start_factors[:, :5], train_mean, 2, 10)
cf = [predict_cf(train, title_similarity, user_baseline, u, i, 10) for u, i in zip(users, items)]
findings = {"mean": rmse(0 * stars + train_mean, stars), "cf": rmse(np.array(cf), stars)}
findings["als"] = rmse(train_mean + (U @ V.T)[users, items], stars)
"""
    assert not lost(grade(handin.put("findings", source).save()))


def test_the_other_sections_notebook_is_graded_as_what_it_is(grade, course):
    result = grade(solved(course, "B1").save("recommenders-A1.ipynb"))
    assert (result.section, result.total, result.flags) == ("B1", 100, [])


def test_bare_answers_are_graded_and_flagged(grade, course):
    cells = [right_answer(function, "loops") for function in FUNCTIONS]
    result = grade({"a.py": "\n".join([*cells, solved(course, "B1").text("findings")]).encode()})
    assert (result.section, result.total) == ("", 100)
    assert "no section" in result.flags[0]


def test_of_two_complete_attempts_the_better_counts(grade, handin):
    good = handin.save("z.ipynb")
    result = grade(handin.put("def rmse(", "def rmse(a, b): return 1").save("a.ipynb") | good)
    assert (result.file, result.total) == ("z.ipynb", 100)


OTHER_COURSE = {"cells": [{"cell_type": "code", "source": "def rmse(a, b): return 0"}]}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no files"),
        ({"a.ipynb": b""}, "a.ipynb is empty"),
        ({"a.ipynb": b'{"cells": [{"cell_type": "co'}, "cut short"),
        ({"a.ipynb": b'{"cells": ' + b"[" * 100_000}, "a.ipynb is"),
        ({"a.ipynb": b"%PDF-1.7"}, "is a PDF"),
        ({"a.ipynb": b"<html>"}, "not a notebook"),
        ({"a.ipynb": json.dumps(OTHER_COURSE).encode()}, "not this activity's"),
        ({"a.zip": b"PK\x03\x04 and no more"}, "damaged"),
        (zipped({"../a.ipynb": b"{}"}), "leads outside"),
        (zipped({f"{n}": b"" for n in range(5001)}), "more than 5000 files"),
    ],
)
def test_nothing_to_grade_is_unreadable_with_the_cause(grade, files, cause):
    result = grade(files)
    assert (result.status, result.questions) == ("unreadable", [])
    assert cause in result.reason and ".ipynb file" in result.reason


def test_uploads_past_the_size_limit_are_refused(judge, tmp_path):
    with (tmp_path / "big.ipynb").open("wb") as file:
        file.truncate(10**10)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb:
        bomb.writestr("a.ipynb", bytes(101 * 2**20))
    for name in ("big.ipynb", "bomb.zip"):
        assert "limit of 100 MB" in judge.grade([tmp_path / name]).reason


def test_a_link_to_the_solution_is_not_followed(judge, course, tmp_path):
    (tmp_path / "a.ipynb").symlink_to(course / "solutions/recommenders-A1-solution.ipynb")
    assert judge.grade([tmp_path]).status == "unreadable"


@pytest.mark.parametrize("export", [lambda handin: handin.save(), exported_by_colab])
def test_written_answers_are_found_wherever_they_were_typed(grade, course, export):
    handin = blank(course).put("answer_1 = ", 'answer_1 = r"""\nIn quotes, \\u and\ntwo lines\n"""')
    handin.put("answer_2 = ", handin.text("answer_2 = ") + "\nafter the quotes")
    handin.put("**Prompt 3.**", handin.text("**Prompt 3.**") + "\nunder the prompt")
    handin.drop("**Prompt 4.**").put("answer_4 = ", "answer_4 = 'prompt deleted'")
    assert grade(export(handin)).answers == {
        "1": "In quotes, \\u and\ntwo lines",
        "2": "after the quotes",
        "3": "under the prompt",
        "4": "prompt deleted",
    }


def test_unconfined_grading_keeps_its_limits(course, handin, tmp_path, monkeypatch):
    monkeypatch.setenv("STAFF_TOKEN", "secret")
    handin.put("def blend(", "def blend(*args): __import__('time').sleep(999)")
    handin.put(
        "def predict_cf(",
        "def predict_cf(*a): return [np.ones(10**7) for _ in range(300)]",
    )
    handin.put(
        "def genre_purity(",
        "def genre_purity(*a): raise OSError(str(__import__('os').getenv('STAFF_TOKEN')))",
    )
    with closing(Judge(course / "grader", [], confined=False)) as judge:
        judge.outline.limits = Limits(seconds=1)
        result = judge.grade([save(handin.save(), tmp_path)])
    assert list(lost(result)) == ["q3", "q6", "q9"]
    assert "OSError: None" in lost(result)["q6"].feedback

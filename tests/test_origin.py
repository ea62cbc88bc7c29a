"""Notebooks from other builds and plans, and what Gradescope is told."""

import copy
import html
import re
import zipfile

import pytest

from tastelab.autograder.gradescope import report, self_test
from tastelab.example import solved
from tests.support import ROOT, blank, lost, stub


@pytest.fixture
def outline(judge, monkeypatch):
    """The judge's outline, to be changed as a later build would change it."""
    monkeypatch.setattr(judge, "outline", copy.deepcopy(judge.outline))
    return judge.outline


def with_plan(handin, line):
    return handin.put("PLAN = ", re.sub(r"(?m)^PLAN = .*", line, handin.text("PLAN = ")))


def test_a_notebook_is_graded_by_the_plan_that_it_was_handed_out_with(grade, course, outline):
    outline.plans["full"] = outline.sections["A1"].plan
    outline.sections["A1"].plan = outline.plans["hour"]
    result = grade(with_plan(solved(course, "A1"), "").save())
    assert (result.plan, result.total, result.flags) == ("full", 100, [])


def test_a_plan_that_lacks_what_now_earns_points_is_flagged(grade, course, outline):
    result = grade(with_plan(solved(course, "A1"), 'PLAN = "hour"').save())
    assert (result.plan, result.total) == ("hour", outline.plans["hour"].max_total)
    assert "also gives points for" in result.flags[0]


def test_an_unknown_plan_is_flagged(grade, course):
    result = grade(with_plan(solved(course, "A1"), 'PLAN = "gone"').save())
    assert (result.plan, result.total) == ("full", 100)
    assert "does not have" in result.flags[0]


def test_rewording_after_hand_out_flags_nobody(grade, course):
    handin = blank(course).put("def rmse(", "def rmse(a, b): return 1")
    for cell in handin.notebook["cells"]:
        cell["source"] = "".join(cell["source"]).replace(" of ", " fo ")
    result = grade(handin.save())
    assert (result.flags, result.notes, result.answers) == ([], [], {})


def test_nothing_depends_on_knowing_the_handed_out_code(grade, course, judge, monkeypatch):
    monkeypatch.setattr(judge, "_own", set())
    assert not lost(grade(solved(course, "A1").add(stub("als", fill=True)).save()))
    result = grade(blank(course).put("def als(", stub("als", fill=True)).save())
    assert {question.state for question in result.questions} == {"not started"}
    assert (result.total, result.answers, len(result.flags)) == (0, {}, 1)


def test_work_beside_the_lines_to_fill_in_is_not_called_not_started(grade, course):
    source = re.sub(r"(?m)^( +\w+ = )\.\.\..*", r"\g<0>\n\g<1>0", stub("als", fill=True), count=1)
    q5 = lost(grade(solved(course, "A1").put("def als(", source).save()))["q5"]
    assert q5.state == "partly done" and "holds work on als" in q5.flags[0]


def test_a_notebook_from_0_1_0_with_other_data_is_run_on_that_data(grade):
    with zipfile.ZipFile(ROOT / "tests/formats/1.zip") as stored:
        notebook = stored.read("handed-in/recommenders-A1.ipynb")
    # The first figure is now right only if the variables are the notebook's own.
    error = b"float(np.sqrt(np.mean((holdout[:, 2] - train_mean) ** 2)))"
    notebook, n_changed = re.subn(rb'(\\"mean\\": )[\d.]+', rb"\1" + error, notebook)
    result = grade({"a.ipynb": notebook})
    assert (n_changed, result.total, len(result.answers)) == (1, 97, 7)
    assert result.notes == []
    assert len(result.flags) == 1 and "with other data" in result.flags[0]


def test_gradescope_shows_the_notebooks_plan_and_its_doubts(grade, course, outline):
    handin = solved(course, "A1").put("def rmse(", "def rmse(a, b): raise ImportError('<b>')")
    content = report(grade(handin.put("def blend(", stub("blend")).save()), outline)
    first, names = content["tests"][0], [test["name"] for test in content["tests"]]
    assert "<b>" not in first["output"] and "ImportError: <b>" in html.unescape(first["output"])
    assert names[8].endswith("(partly done)")
    assert "check for q1 passes in your notebook, tell your instructor" in content["output"]


def test_the_self_test_passes_only_if_the_set_up_works(judge, monkeypatch, capsys):
    self_test(judge)
    assert "passed" in capsys.readouterr().out
    broken = judge._set_up("A1").of("lab = 1 / 0", [])
    monkeypatch.setitem(judge._set_ups, "A1", broken)
    with pytest.raises(RuntimeError, match=r"could not start\. ZeroDivisionError"):
        self_test(judge)

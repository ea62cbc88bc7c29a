import base64
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tastelab import workers
from tastelab.archive import pack
from tastelab.authoring import store
from tastelab.authoring.build import build
from tastelab.authoring.config import read_course
from tastelab.authoring.project import load_project
from tastelab.authoring.proofs import prove_no_leak, prove_scores
from tastelab.errors import UserError
from tastelab.example import solved
from tests.support import (
    ENV,
    SEED,
    SETTINGS,
    SMALL,
    answers,
    make_course,
    save,
    snapshot,
    solution,
    tastelab,
)


@pytest.mark.long
def test_a_rebuild_elsewhere_is_the_same_byte_for_byte(course, tmp_path):
    shutil.copy(course / "course.toml", tmp_path)
    assert tastelab("build", tmp_path, env=ENV).returncode == 0
    assert snapshot(tmp_path) == snapshot(course)


def test_workers_that_do_not_fork_build_the_same(small_course, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    folder = save({"course.toml": SMALL.encode()}, tmp_path / "again")
    build(read_course(folder), print)
    assert snapshot(folder) == snapshot(small_course)


def test_changing_sections_leaves_the_others_alone(own_course):
    before = snapshot(own_course)
    (own_course / "synthetic/B1/notes.txt").write_text("mine")
    settings = SETTINGS.replace("[sections.B1]", "[sections.0-late]\nn_users = 150\nn_genres = 6")
    after = snapshot(make_course(own_course, 'repository = "uni/ml"\n' + settings))
    assert all(after[name] == before[name] for name in before if "A1" in name)
    assert [name for name in after if "B1" in name] == ["synthetic/B1/notes.txt"]
    link = (
        b"https://colab.research.google.com/github/uni/ml/blob/main/notebooks/recommenders-0-late"
    )
    assert link in after["notebooks/README.md"]


def test_an_edited_file_stops_the_build_until_it_is_forced(small_course):
    built = snapshot(small_course)
    (small_course / "notebooks/README.md").write_text("my words")
    edited = snapshot(small_course)
    assert "out of date: notebooks/README.md" in tastelab("build", small_course, "--check").stderr
    assert "README.md was edited" in tastelab("build", small_course).stderr
    assert snapshot(small_course) == edited
    assert tastelab("build", small_course, "--force").returncode == 0
    assert snapshot(small_course) == built


def test_a_solved_copy_left_among_the_notebooks_stops_the_build(small_course):
    save(solved(small_course, "A1").save("notebooks/Untitled.ipynb"), small_course)
    assert "Untitled.ipynb holds a line of the solution" in tastelab("build", small_course).stderr


def test_an_interrupted_build_leaves_the_previous_one_whole(small_course):
    (small_course / "course.toml").write_text(SMALL.replace(str(SEED), "7"))
    before = snapshot(small_course)
    command = [sys.executable, "-m", "tastelab", "build", small_course]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as build:
        next(line for line in build.stderr if "[1/1]" in line)
        build.send_signal(signal.SIGINT)
        assert "Traceback" not in build.stderr.read()
    assert (build.returncode, snapshot(small_course)) == (130, before)


OLD = {"notebooks/a": b"1\n", "notebooks/b": b"1\n", "grader/c": b"1\n"}
NEW = {"notebooks/a": b"2\n", "notebooks/b": b"2\n", "grader/d": b"2\n"}


@pytest.fixture
def install(tmp_path):
    stages = (tmp_path / f"stage-{n}" for n in range(9))
    folder = save({}, tmp_path / "course")
    return lambda files: store.install(save(files, next(stages)), folder, force=False)


@pytest.mark.parametrize("step", range(1, 9))
def test_a_failure_at_any_rename_is_rolled_back(install, tmp_path, monkeypatch, step):
    install(OLD)
    before, replace, calls = snapshot(tmp_path / "course"), Path.replace, []

    def failing(path, target):
        calls.append(path)
        if len(calls) == step:
            raise OSError("disk trouble")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises((OSError, UserError), match="disk trouble"):
        install(NEW)
    assert snapshot(tmp_path / "course") == before


def test_a_file_that_the_build_did_not_write_is_kept(install, tmp_path):
    install(OLD)
    save({"grader/d": b"mine"}, tmp_path / "course")
    with pytest.raises(UserError, match="grader/d was not written by tastelab"):
        install(NEW)


def test_line_endings_changed_by_git_are_no_edit(install, tmp_path):
    install(OLD)
    save({"notebooks/a": b"1\r\n"}, tmp_path / "course")
    assert "notebooks/a" in install(NEW)


def test_the_leak_proof_sees_into_the_payload(course):
    project = load_project(read_course(course))
    hidden = project.recipes["solve_factors"].cases[1]["examples"]
    secrets = {"solution": solution("als"), "seed": f"x = {SEED}", "hidden": json.dumps(hidden)}
    for kind, text in secrets.items():
        packed = base64.b64encode(pack({"helper.py": text}))
        with pytest.raises(UserError, match=kind):
            prove_no_leak(project, "notebook", packed, extras={"solve_factors": [[], []]})


def test_the_leak_proof_finds_an_answer_that_a_hint_quotes(course):
    hint = b"Try <code>(ratings - predicted)[ratings &gt; 0]</code>."
    with pytest.raises(UserError, match="a line of the solution"):
        prove_no_leak(load_project(read_course(course)), "notebook", hint)


def test_the_score_proof_fails_on_a_faulty_solution_or_a_generous_blank(scorer, course):
    project = load_project(read_course(course))
    with pytest.raises(UserError, match="q1 should be right"):
        prove_scores(project, "A1", scorer, answers("def rmse(a, b): return 0"), solved=True)
    with pytest.raises(UserError, match="q1 should be not started"):
        prove_scores(project, "A1", scorer, answers(), solved=False)


def test_points_and_the_course_name_reach_the_outputs_as_text(tmp_path):
    settings = 'seed = 3\nname = "<b>ML</b> | *x* `y`"\n[points]\nq1 = 10\nq10 = 2.5\n[sections.X]'
    built = snapshot(make_course(tmp_path, settings))
    assert b"points = 2.5" in built["grader/tests/q10.py"]
    assert b"q10 is worth 2.5 points" in built["notebooks/recommenders-X.ipynb"]
    assert not any(
        b"<b>ML" in built[name] for name in built if name.startswith(("notebooks", "sol"))
    )


def test_the_staff_sheet_has_the_sections_figures(course):
    sheet = (course / "solutions/recommenders-B1-staff.html").read_text()
    figures = answers(solved(course, "B1").text("findings"))["findings"]
    assert "Mean {mean:.3f}, CF {cf:.3f}, ALS {als:.3f}".format(**figures) in sheet
    assert sheet.count("data:image/png") == 4

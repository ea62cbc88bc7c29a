"""`tastelab grade`, end to end."""

import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tastelab.autograder.batch import Batch
from tastelab.autograder.judge import Judge
from tastelab.example import simulate, solved
from tastelab.example.mishaps import zipped
from tests.support import SEED, SETTINGS, SMALL, blank, make_course, read_grades, save, tastelab


def grade(course, path, out, *options):
    done = tastelab("grade", path, "--course", course, "--out", out, *options)
    assert done.returncode == 0, done.stderr
    return {row["submission"]: row for row in read_grades(out)}


def stamps(out):
    return {
        path.name.split("-")[0]: path.stat().st_mtime_ns for path in (out / "results").iterdir()
    }


@pytest.fixture
def uploads(course, tmp_path):
    files = solved(course, "A1").save("good.ipynb") | blank(course, "B1").save("blank/x.ipynb")
    return save(files | {"scan.pdf": b"%PDF-1.7"}, tmp_path / "in")


def test_each_submission_gets_a_row_and_a_failure_is_never_a_zero(course, uploads, tmp_path):
    rows = grade(course, uploads, tmp_path / "out")
    assert {name: (row["status"], row["section"], row["total"]) for name, row in rows.items()} == {
        "good.ipynb": ("graded", "A1", "100"),
        "blank": ("graded", "B1", "0"),
        "scan.pdf": ("unreadable", "", ""),
    }


def test_a_rerun_grades_only_what_changed(course, uploads, tmp_path):
    out = tmp_path / "out"
    grade(course, uploads, out)
    first = stamps(out)
    save(solved(course, "B1").save("blank/x.ipynb"), uploads)
    assert grade(course, uploads, out)["blank (2)"]["total"] == "100"
    assert {name: stamps(out)[name] for name in first} == first
    assert len(stamps(out)) == len(first) + 1


def test_notebooks_handed_out_before_a_new_seed_keep_their_marks(course, uploads, tmp_path):
    rebuilt = make_course(tmp_path / "rebuilt", SMALL.replace(str(SEED), "5"))
    row = grade(rebuilt, uploads, tmp_path / "out")["good.ipynb"]
    assert (row["total"], row["section"]) == ("100", "A1")
    assert "another build" in row["flags"]


def test_a_file_name_that_is_no_text_is_graded(course, tmp_path):
    save(solved(course, "A1").save("caf\udce9.ipynb"), tmp_path / "in")
    assert [row["total"] for row in grade(course, tmp_path / "in", tmp_path / "out").values()] == [
        "100"
    ]


def test_a_canvas_download_gives_a_canvas_import(course, tmp_path):
    name = "onetest_LATE_4711_90210_recommenders-A1-1.ipynb"
    save(zipped(solved(course, "A1").save(name), "submissions.zip"), tmp_path)
    [row] = grade(course, tmp_path / "submissions.zip", tmp_path / "out").values()
    assert row["total"] == "100"
    assert "4711" in (tmp_path / "out/canvas.csv").read_text()


@pytest.mark.long
def test_scores_do_not_depend_on_jobs_or_confinement(course, tmp_path):
    folder, _ = simulate(course, tmp_path, 8)
    ways = [["--jobs", "1"], ["--jobs", "3"], ["--unconfined"]]
    first, *others = (grade(course, folder, tmp_path / str(n), *way) for n, way in enumerate(ways))
    assert len({row["total"] for row in first.values()}) > 4
    assert others == [first, first]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.long
def test_finished_work_survives_a_stop_and_no_process_does(course, tmp_path, stop):
    files = solved(course, "A1").save("a.ipynb")
    files |= (
        solved(course, "A1").put("def blend(", "def blend(*a):\n    while 1: 0").save("b.ipynb")
    )
    uploads, out = save(files, tmp_path / "in"), tmp_path / "out"
    command = [sys.executable, "-m", "tastelab", "grade", uploads, "--course", course, "--out", out]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(tmp_path)}) as running:
        while not list(out.glob("results/a*.json")):
            assert running.poll() is None
            time.sleep(0.02)
        family = psutil.Process(running.pid).children(recursive=True)
        running.send_signal(stop)
    _, alive = psutil.wait_procs(family, timeout=3)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    kept = stamps(out)
    assert [row["total"] for row in grade(course, uploads, out).values()] == ["100", "96"]
    assert stamps(out)["a_ipynb"] == kept["a_ipynb"]


@pytest.mark.parametrize("fault", [lambda: os._exit(1), lambda: 1 / 0])
def test_a_fault_of_the_grader_spoils_only_that_submission(course, tmp_path, monkeypatch, fault):
    real = Judge.grade
    monkeypatch.setattr(Judge, "grade", lambda j, p: fault() if p[0].name == "2" else real(j, p))
    uploads = {str(n): [save(blank(course).save(), tmp_path / str(n))] for n in range(5)}
    results = dict(Batch(course / "grader", tmp_path / "results").grade(uploads, jobs=2))
    assert [results[key].status for key in uploads] == ["graded"] * 2 + ["error"] + ["graded"] * 2


def test_a_rebuild_reaches_kept_work_and_leaves_decisions_alone(own_course, uploads, tmp_path):
    out = tmp_path / "out"
    grade(own_course, uploads, out)
    (out / "decisions.csv").write_text(
        "student,item,value,reason\ngood.ipynb,q2,9,Why\nx,q2,9,Why\n"
    )
    shutil.rmtree(uploads)
    make_course(own_course, SETTINGS + "[points]\nq1 = 19\n[policy]\nparticipation = 7")
    done = tastelab("grade", "--course", own_course, "--out", out)
    assert (done.returncode, "decisions.csv, line 3: no student" in done.stderr) == (1, True)
    [row] = [row for row in read_grades(out) if row["submission"] == "good.ipynb"]
    assert (row["q1"], row["q2"], row["total"], row["max_total"]) == ("19", "9", "108", "117")
    (out / "decisions.csv").unlink()
    assert (
        grade(own_course, save(solved(own_course, "A1").save("new.ipynb"), uploads), out)[
            "new.ipynb"
        ]["total"]
        == "117"
    )


@pytest.mark.long
def test_the_example_class_is_graded_and_labelled(course, tmp_path):
    done = tastelab("example", "--course", course, "--size", "25", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    rows = read_grades(tmp_path / "example/grades")
    assert {row["status"] for row in rows} == {"graded", "unreadable", "missing"}
    assert not any("much the same" in row["flags"] for row in rows)
    assert "simulated" in (tmp_path / "example/grades/report.html").read_text().lower()


@pytest.mark.parametrize(
    ("args", "fix"),
    [
        (["build"], "tastelab init"),
        (["grade", "."], "tastelab build"),
        (["example"], "tastelab build"),
    ],
)
def test_a_command_in_the_wrong_folder_says_what_to_do(tmp_path, args, fix):
    done = tastelab(*args, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert fix in done.stderr


def test_grades_are_not_written_among_the_notebooks_or_over_a_class_by_mistake(course, uploads):
    published = tastelab("grade", uploads, "--out", "notebooks/grades", cwd=course)
    assert "published to students" in published.stderr
    assert "is a table" in tastelab("grade", "synthetic/A1/train.csv", cwd=course).stderr


def test_grading_says_when_the_settings_are_newer_than_the_build(own_course, uploads):
    for addition, stale in [("# a comment\n", False), ("[points]\nq1 = 20\n", True)]:
        (own_course / "course.toml").write_text(SETTINGS + addition)
        assert ("has changed" in tastelab("grade", uploads, cwd=own_course).stdout) == stale


def test_help_loads_none_of_the_scientific_stack():
    imports = tastelab("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "argparse" in imports and "numpy" not in imports

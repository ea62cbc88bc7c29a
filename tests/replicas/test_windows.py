"""An instructor on Windows starts a course, builds it and grades a class.

TASTELAB_TEST_WINDOWS names a folder in which to keep Python and Wine from one run to the next.
"""

import os
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tastelab.example import solved
from tests.replicas.windows import Windows
from tests.support import read_grades, save, snapshot, tastelab

pytestmark = pytest.mark.windows


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    folder = Path(os.environ.get("TASTELAB_TEST_WINDOWS") or tmp_path_factory.mktemp("windows"))
    folder.mkdir(parents=True, exist_ok=True)
    with closing(Windows(folder.resolve())) as windows:
        yield windows


@pytest.fixture(scope="module")
def built(windows, tmp_path_factory):
    """The course that `init` starts, built on Windows in a folder with an awkward name."""
    folder = tmp_path_factory.mktemp("home") / "Zoë's course"
    windows.tastelab("init", folder.name, cwd=folder.parent)
    windows.tastelab("build", cwd=folder)
    return folder


def test_the_replica_is_windows_with_its_usual_encoding(windows, tmp_path):
    code = "import locale, sys; print(sys.platform, locale.getpreferredencoding())"
    assert windows.run(windows.python, "-c", code, cwd=tmp_path).split() == ["win32", "cp1252"]


def test_a_second_build_changes_nothing(windows, built):
    before = snapshot(built)
    windows.tastelab("build", cwd=built)
    assert snapshot(built) == before


def test_gradescopes_scripts_have_unix_line_endings(built):
    with zipfile.ZipFile(built / "grader/autograder.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.read(name).startswith(b"#!/usr/bin/env bash\n")
        assert not any("\\" in name for name in archive.namelist())


def test_the_example_needs_no_flag_and_gets_the_same_grades_as_on_linux(windows, built):
    windows.tastelab("example", "--size", "4", cwd=built)
    assert (built / "example/grades/report.html").exists()
    roster = ["--roster", "example/roster.csv"]
    done = tastelab("grade", "example/submissions", *roster, "--out", "linux", cwd=built)
    assert done.returncode == 0, done.stderr
    ours, theirs = (
        [(row["status"], row["total"]) for row in read_grades(built / out)]
        for out in ("example/grades", "linux")
    )
    assert ours == theirs and "graded" in dict(ours)


def test_real_submissions_are_refused_without_the_flag(windows, course, tmp_path):
    save(solved(course, "A1").save(), tmp_path / "class")
    refusal = windows.tastelab("grade", "class", "--course", course, cwd=tmp_path, fails=True)
    assert refusal.index("Gradescope") < refusal.index("--unconfined")
    assert not (tmp_path / "grades/grades.csv").exists()


@pytest.mark.parametrize(
    ("body", "total"),
    [
        pytest.param("plt.plot(a)", 100, id="a leftover plot"),
        pytest.param("print('✓', pd.Series(a))", 100, id="printing outside cp1252"),
        pytest.param("while True: pass", 97, id="an endless loop"),
    ],
)
def test_unconfined_grading_gives_the_score_that_is_due(windows, course, tmp_path, body, total):
    answer = f"def rmse(a, b):\n    {body}\n    return np.mean(np.subtract(a, b) ** 2) ** 0.5"
    handin = solved(course, "A1").put("def rmse(", answer)
    handin.put("group = ", 'group = """\nŁucja Wróbel, 0018\n"""')
    save(handin.save("Łucja's copy (1).ipynb"), tmp_path / "class")
    windows.tastelab("grade", "class", "--course", course, "--unconfined", cwd=tmp_path)
    [row] = read_grades(tmp_path / "grades")
    assert (row["name"], row["status"], float(row["total"])) == ("Łucja Wróbel", "graded", total)

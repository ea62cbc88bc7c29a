"""Student code looks around our own files and a server of our own, and reports what it found."""

import os
import socket
import sys
from contextlib import closing

import psutil
import pytest

from tastelab.autograder.judge import Judge
from tastelab.autograder.sandbox import can_confine
from tastelab.errors import UserError
from tastelab.example import solved
from tests.support import ROOT, lost, save

LIBRARY_FILE = ROOT / "src/tastelab/activity/questions/als/solution.py"


@pytest.fixture
def attempt(grade, course):
    """Runs a statement inside a graded function. Returns that function's feedback."""

    def run(statement):
        source = f"import os\ndef genre_purity(*args):\n    {statement}\n"
        source += "    raise Exception('WOR' + 'KED')"
        result = grade(solved(course, "A1").put("def genre_purity(", source).save())
        assert list(lost(result)) == ["q6"]
        return lost(result)["q6"].feedback

    return run


def test_the_scratch_folder_is_usable_and_starts_empty(attempt):
    statement = "args[1].size > 3 or open('note', 'x').write('x') and os.mkdir('closed', 0)"
    assert "WORKED" in attempt(statement)
    assert "WORKED" in attempt(statement)


def test_folders_nested_too_deep_for_recursion_are_removed(grade, course, judge):
    nests = "import os\nfor _ in range(1200):\n    os.mkdir('a')\n    os.chdir('a')\n"
    handin = solved(course, "A1").prefix("def rmse(", f"{nests}    rmse = None")
    assert not lost(grade(handin.save()))
    assert os.listdir(judge.sandbox._scratch) == []


def test_secrets_cannot_be_read(attempt, course, tmp_path):
    classmate = save({"work.ipynb": b"{}"}, tmp_path / "classmate")
    for statement in [
        f"open({str(course / 'grader/tests/q6.py')!r})",
        f"open({str(course / 'course.toml')!r})",
        f"os.listdir({str(course / 'solutions')!r})",
        f"open({str(classmate / 'work.ipynb')!r})",
        f"open({str(LIBRARY_FILE)!r})",
        "import tastelab.solutions",
        "open(f'/proc/{os.getppid()}/environ')",
        f"open('/proc/{os.getpid()}/mem')",
    ]:
        assert "PermissionError: [Errno 13]" in attempt(statement), statement


def test_no_secret_is_in_the_childs_memory_or_environment(attempt):
    assert "PYTEST_CURRENT_TEST" in os.environ
    statement = (
        "import gc, sys; gc.unfreeze(); "
        "assert not [o for o in gc.get_objects() if type(o).__name__ in ('Suite', 'Example')]; "
        "assert not [name for name in sys.modules if 'tastelab.solutions' in name]; "
        "assert not {'PATH', 'PYTEST_CURRENT_TEST'} & set(os.environ)"
    )
    assert "WORKED" in attempt(statement)


def test_nothing_outside_the_scratch_folder_can_be_changed(attempt, tmp_path):
    target = save({"results.json": b"ours"}, tmp_path / "results") / "results.json"
    target.chmod(0o666), target.parent.chmod(0o777)
    for statement in [
        f"open({str(target)!r}, 'w')",
        f"open({str(target.with_name('new'))!r}, 'w')",
        f"os.truncate({str(target)!r}, 0)",
        f"os.chmod({str(target)!r}, 0)",
        f"os.remove({str(target)!r})",
        f"os.link({str(target)!r}, 'mine')",
        "open('../outside', 'w')",
    ]:
        assert "PermissionError" in attempt(statement), statement
    assert "File too large" in attempt("open('big', 'wb').write(bytes(20 * 2**20))")
    assert (target.read_bytes(), os.listdir(target.parent)) == (b"ours", ["results.json"])


def test_there_is_no_network(attempt):
    with socket.create_server(("127.0.0.1", 0)) as server:
        feedback = attempt(f"import socket; socket.create_connection({server.getsockname()})")
    assert "PermissionError" in feedback


def test_no_process_is_started_signalled_or_left_behind(attempt, judge):
    before = psutil.Process().children(recursive=True)
    for statement in ["os.fork()", "os.execv('/bin/true', ['true'])", "os.kill(os.getppid(), 0)"]:
        assert "PermissionError" in attempt(statement)
    assert psutil.Process().children(recursive=True) == before


def test_the_child_is_not_root(attempt):
    assert "WORKED" in attempt("assert 0 not in os.getresuid()")


def test_a_forged_reply_changes_no_score(attempt):
    statement = "[os.write(n, b'\\0\\0\\0\\1x') for n in range(3, 12) if os.path.exists(n)]"
    assert "ended the Python process" in attempt(statement)


def test_hidden_inputs_cannot_be_carried_into_public_feedback(grade, course):
    handin = solved(course, "A1").put(
        "def missing_fraction(",
        "seen = []\ndef missing_fraction(r):\n    seen.append(r)\n    return (r == 0).mean()",
    )
    handin.put("def blend(", "def blend(*args): raise Exception(f'{len(seen) < 10}')")
    assert (
        "Exception: True" in lost(grade(handin.save()))["q9"].feedback
    )  # The hidden inputs alone are 13.


def test_where_nothing_can_confine_grading_stops_and_explains(course, monkeypatch):
    assert can_confine([course])
    monkeypatch.setattr(sys, "platform", "darwin")
    assert not can_confine([course])
    with pytest.raises(UserError, match=r"^grade on Gradescope, or on a Linux.*--unconfined"):
        Judge(course / "grader", [])


def test_the_same_snooping_succeeds_unconfined(course, tmp_path):
    source = f"def blend(*args): raise Exception(open({str(course / 'course.toml')!r}).read())"
    with closing(Judge(course / "grader", [], confined=False)) as judge:
        result = judge.grade(
            [save(solved(course, "A1").put("def blend(", source).save(), tmp_path)]
        )
    assert "seed = " in lost(result)["q9"].feedback


def test_unconfined_grading_also_runs_cells_as_a_kernel_would(course, tmp_path):
    source = "P = %time 2 * bool(lab)\nglobals().update(Q=P)\n"
    source += "def rmse(a, b): return np.mean((a - b) ** Q) ** 0.5"
    upload = save(solved(course, "A1").put("def rmse(", source).save(), tmp_path)
    with closing(Judge(course / "grader", [], confined=False)) as judge:
        assert not lost(judge.grade([upload]))


def test_unconfined_grading_starts_no_program_and_has_a_home(course, tmp_path):
    source = f"""import os, pathlib, subprocess
!touch {tmp_path / "by-shell"}
def blend(*args):
    assert os.environ["USERPROFILE"] == str(pathlib.Path.home()) and os.environ["MPLCONFIGDIR"]
    subprocess.run(["touch", {str(tmp_path / "by-python")!r}])
"""
    upload = save(solved(course, "A1").put("def blend(", source).save(), tmp_path / "upload")
    with closing(Judge(course / "grader", [], confined=False)) as judge:
        assert "The grader starts no programs" in lost(judge.grade([upload]))["q9"].feedback
    assert os.listdir(tmp_path) == ["upload"]

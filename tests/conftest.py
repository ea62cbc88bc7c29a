import fcntl
import os
import shutil
import signal
from contextlib import closing
from pathlib import Path

import pytest

from tastelab.autograder.judge import Judge
from tastelab.autograder.outline import Limits
from tastelab.autograder.scoring import Scorer
from tests.support import SETTINGS, SMALL, make_course, save


def pytest_configure():
    # A background job ignores Ctrl-C, and would pass that on to the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def shared_course(request, tmp_path_factory, name, settings, kept=None):
    shared = tmp_path_factory.getbasetemp()
    if hasattr(request.config, "workerinput"):  # Each worker's folder is inside the run's folder.
        shared = shared.parent
    folder = Path(kept or shared / name).resolve()
    with (shared / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # The first worker builds, and the others wait here.
        return folder if (folder / "grader").exists() else make_course(folder, settings)


@pytest.fixture(scope="session")
def course(request, tmp_path_factory):
    """A built course, shared by all tests and all workers. Use `own_course` to change one.

    TASTELAB_TEST_COURSE names a folder in which to keep it from one run to the next.
    """
    kept = os.environ.get("TASTELAB_TEST_COURSE")
    return shared_course(request, tmp_path_factory, "course", SETTINGS, kept)


@pytest.fixture
def small_course(request, tmp_path_factory, tmp_path):
    """A copy of a course that is quick to build again."""
    built = shared_course(request, tmp_path_factory, "small", SMALL)
    return shutil.copytree(built, tmp_path / "small")


@pytest.fixture
def own_course(course, tmp_path):
    return shutil.copytree(course, tmp_path / "course")


@pytest.fixture(scope="session")
def scorer(course):
    return Scorer(course / "grader")


@pytest.fixture(scope="session")
def judge(course):
    with closing(Judge(course / "grader", [course])) as judge:
        yield judge


@pytest.fixture
def grade(judge, tmp_path):
    """Grades an upload, given as contents by file name."""
    return lambda files: judge.grade([save(files, tmp_path / "upload")])


@pytest.fixture
def hurry(judge, monkeypatch):
    """Gives `judge` a short time limit, for a test whose code never ends."""
    monkeypatch.setattr(judge.outline, "limits", Limits(seconds=0.5))

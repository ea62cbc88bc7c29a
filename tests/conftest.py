import os
import shutil
import signal
from contextlib import closing
from pathlib import Path

import pytest

from tastelab.autograder.judge import Judge
from tastelab.autograder.scoring import Scorer
from tests.support import make_course, save


def pytest_configure():
    # A background job ignores Ctrl-C, and would pass that on to the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """A built course, shared by all tests. Use `own_course` to change one.

    TASTELAB_TEST_COURSE names a folder in which to keep it from one run to the next.
    """
    if kept := os.environ.get("TASTELAB_TEST_COURSE"):
        return Path(kept) if Path(kept, "grader").exists() else make_course(Path(kept))
    return make_course(tmp_path_factory.mktemp("course"))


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

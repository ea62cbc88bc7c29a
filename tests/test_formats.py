"""What users stored with a released version still opens. Never rebuild the files in formats/."""

import shutil
from pathlib import Path

import pytest

from tastelab.authoring.config import read_course
from tastelab.autograder.outline import FORMAT
from tests.support import make_course, read_grades, tastelab


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_course_grades_its_notebooks_before_and_after_a_rebuild(version, tmp_path):
    shutil.unpack_archive(Path(__file__).parent / f"formats/{version}.zip", tmp_path)
    assert list(read_course(tmp_path).sections) == ["A1"]
    for out in ("before", "after"):
        if out == "after":
            make_course(tmp_path, (tmp_path / "course.toml").read_text())
        tastelab("grade", "handed-in", "--out", out, cwd=tmp_path)
        [row] = read_grades(tmp_path / out)
        assert (row["total"], row["name"], row["participation"]) == ("97", "Test One", "7")
        assert row["flags"] == ""

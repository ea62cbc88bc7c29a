"""A build that changes nothing real touches nothing, and `--check` agrees with it."""

import base64
import io
import json
import zipfile
from itertools import count

import pytest

from tastelab.archive import pack
from tastelab.authoring import store
from tastelab.errors import UserError
from tests.support import save, snapshot

SOLUTION, SHEET = "solutions/x-A1-solution.ipynb", "solutions/x-A1-staff.html"


def built(library=1, code="plot()", words="Ask why."):
    """Return a build's files as they come out with one version of the libraries."""
    picture = base64.b64encode(b"\x89PNG\r\n\x1a\n\0" + bytes([library])).decode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo("lab.py"), code * 50, zipfile.ZIP_DEFLATED, library - 1)
    source = f'set_up("{base64.b64encode(packed.getvalue()).decode()}")'
    outputs = [{"data": {"image/png": picture, "text/plain": f"version {library}"}}]
    return {
        SOLUTION: json.dumps({"cells": [{"source": source, "outputs": outputs}]}).encode(),
        SHEET: f'{words} <img src="data:image/png;base64,{picture}">'.encode(),
        store.ZIP: pack({"run": code}),
    }


@pytest.fixture
def folder(tmp_path):
    return save({}, tmp_path / "course")


@pytest.fixture
def build(tmp_path, folder):
    stages = (tmp_path / f"stage-{n}" for n in count())

    def install(files, force=False):
        stage = save(files, next(stages))
        checked = store.differences(stage, folder)
        changed = store.install(stage, folder, force)
        assert force or {*checked, store.ZIP} == {*changed, store.ZIP}
        return changed

    install(built())
    return install


def test_other_versions_of_the_libraries_change_no_file(build, folder):
    before = snapshot(folder)
    assert build(built(library=2)) == []
    (folder / store.ZIP).unlink()
    assert build(built(library=2)) == [store.ZIP]
    assert snapshot(folder) == before


def test_a_real_change_still_replaces_a_file_that_was_left_alone(build):
    build(built(library=2))
    assert build(built(library=2, words="Ask how.")) == [SHEET]


def test_new_plotting_code_redraws_the_staff_sheet(build):
    assert build(built(library=2, code="scatter()")) == [store.ZIP, SOLUTION, SHEET]


def test_a_solution_that_was_run_again_by_hand_stays_protected(build, folder):
    save({SOLUTION: built(library=3)[SOLUTION]}, folder)
    assert build(built()) == []
    with pytest.raises(UserError, match="was edited"):
        build(built(code="scatter()"))
    assert build(built(), force=True) == [SOLUTION]


def test_a_manifest_cannot_name_files_that_no_build_writes(build, folder):
    manifest = json.loads((folder / store.MANIFEST).read_text())
    digests = manifest[SHEET]
    manifest |= {"course.toml": digests, "grader/../../mine": digests}
    save({store.MANIFEST: json.dumps(manifest).encode()}, folder)
    save(dict.fromkeys(["course.toml", "../mine"], built()[SHEET]), folder)
    assert build(built()) == []

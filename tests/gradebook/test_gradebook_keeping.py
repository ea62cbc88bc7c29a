"""Nothing is lost when more work is graded into a folder that already holds a class."""

import shutil
from pathlib import Path

import pytest
from classroom import PDF, Classroom, read_csv, save, save_zip, work

from tastelab.errors import UserError
from tastelab.gradebook import output, records

ROSTER = "Name,SID\nAlpha Tester,001\nBeta Dummy,002\nGamma Sample,003\n"
CLASS = {"a/x.ipynb": work(5, "Alpha Tester|001"), "b.ipynb": work(6, "Beta Dummy|002")}
BEFORE = [("001", "5"), ("002", "6"), ("003", "")]


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path).grade(CLASS, ROSTER)


def test_a_late_notebook_joins_the_class_even_when_the_download_is_gone(room):
    pages = {page.name for page in (room.out / "feedback").iterdir()}
    shutil.rmtree(room.path)
    late = save({"c.ipynb": work(7, "|003")}, room.root) / "c.ipynb"
    assert room.grade(paths=[late]).table("id", "total") == [*BEFORE[:2], ("003", "7")]
    assert pages < {page.name for page in (room.out / "feedback").iterdir()}
    assert "Kept from earlier runs: 2" in str(room.summary)


def test_kept_work_is_graded_again_from_its_copy(room):
    shutil.rmtree(room.path)
    room.grade(paths=[])
    assert {key: [path.name for path in paths] for key, paths in room.uploads.items()} == {
        "a": ["a"],
        "b.ipynb": ["b.ipynb"],
    }
    assert room.table("id", "total") == BEFORE


@pytest.mark.parametrize("path", ["in/a/x.ipynb", "in/a", "in/b.ipynb", "copy.ipynb", "all.zip"])
def test_rechecking_work_that_is_kept_adds_no_submission(room, path):
    save({"copy.ipynb": CLASS["a/x.ipynb"]}, room.root)
    save_zip(CLASS, room.root / "all.zip")
    assert room.grade(paths=[room.root / path]).table("id", "total") == BEFORE
    assert room.summary.submissions == 2


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (work(2, "Alpha Tester|001"), ("5", "a", "a (2) (2)")),
        (work(9, "Alpha Tester|001"), ("9", "a (2)", "a (5)")),
        (PDF, ("5", "a", "")),
    ],
)
def test_a_file_that_was_changed_in_place_is_kept_beside_its_earlier_version(
    room, content, expected
):
    save({"a/x.ipynb": content}, room.path)
    assert "both versions are kept" in str(room.grade(paths=[room.path / "a/x.ipynb"]).summary)
    for paths in (None, []):
        row = room.grade(paths=paths).row("001")
        assert (row["total"], row["submission"], row["superseded"]) == expected
        assert room.summary.submissions == 3
    copies = {copy.read_bytes() for copy in (room.out / ".gradebook/copies").iterdir()}
    assert copies == {content, *CLASS.values()}


def test_an_earlier_version_goes_only_when_it_is_withdrawn(room):
    room.grade({"b.ipynb": work(2, "Beta Dummy|002")})
    assert room.grade(withdraw=["b.ipynb"]).row("002")["total"] == "2"


@pytest.mark.parametrize("folder", ["in", "late"])
def test_another_groups_file_of_the_same_name_replaces_nothing(room, folder):
    path = save({"b.ipynb": work(9, "Gamma Sample|003")}, room.root / folder)
    for _ in range(2):
        assert room.grade(paths=[path]).table("id", "total", "submission")[1:] == [
            ("002", "6", "b.ipynb"),
            ("003", "9", "b.ipynb (2)"),
        ]
        assert room.summary.submissions == 3


def test_several_paths_and_platforms_make_one_gradebook(tmp_path):
    files = {
        "canvas/testeralpha_11_500_x.ipynb": work(5, "Alpha Tester|001"),
        "moodle/Beta Dummy_7_assignsubmission_file/x.ipynb": work(6),
        "one/x.pdf": PDF,
        "two/x.pdf": PDF + b" other",
    }
    save(files, tmp_path)
    paths = [tmp_path / name for name in ("canvas", "moodle", "one", "two", "canvas")]
    room = Classroom(tmp_path).grade(roster=ROSTER, paths=paths)
    assert room.table("id", "total")[2:] == BEFORE
    assert room.summary.statuses["unreadable"] == 2


def test_starting_afresh_is_asked_for_and_keeps_the_decisions(room):
    room.decide("002,q1,9,Regrade", "001,q1,8,Regrade")
    room.grade(paths=[room.path / "b.ipynb"], fresh=True)
    assert (room.table("id", "total"), room.summary.faults) == ([("002", "9")], [])
    assert len(list((room.out / "feedback").iterdir())) == 1
    assert len(list((room.out / ".gradebook/copies").iterdir())) == 1
    assert room.grade().row("001")["total"] == "8"


def test_a_withdrawn_submission_stays_out_until_it_changes(room):
    assert room.grade(paths=[], withdraw=["b.ipynb"]).row("002")["status"] == "missing"
    assert room.grade().row("002")["status"] == "missing"
    row = room.grade({"b.ipynb": work(8, "Beta Dummy|002")}).row("002")
    assert (row["total"], "it was withdrawn" in row["flags"]) == ("8", True)
    with pytest.raises(UserError, match="no submission called c"):
        room.grade(withdraw=["c"])


def test_what_a_killed_run_unpacked_is_removed(room):
    save({".unpacked-left/a.ipynb": "private"}, room.out)
    room.grade()
    assert not list(room.out.glob(".unpacked-*"))


def test_a_second_grade_is_refused_while_one_runs(room, monkeypatch):
    lock = output.lock
    monkeypatch.setattr(output, "lock", lambda out, purpose, seconds=0: lock(out, purpose, 0))
    with lock(room.out, "grading"), pytest.raises(UserError, match="another tastelab is grading"):
        room.grade()


def test_a_damaged_store_is_reported_and_not_overwritten(room):
    save({".gradebook/class.json": '{"format": 1, "kept'}, room.out)
    with pytest.raises(UserError, match="--fresh"):
        room.grade()
    assert room.grade(roster=ROSTER, fresh=True).table("id", "total") == BEFORE


def test_a_result_with_no_copy_stays_when_its_file_now_scores_less(room):
    known = records.load(room.out)
    for one in known.kept:
        one.source, one.files = "", {}  # As release 0.1.0 left them.
    records.save(known, room.out)
    room.grade({"b.ipynb": work(1, "Beta Dummy|002")})
    assert (room.table("id", "total"), room.summary.submissions) == (BEFORE, 3)


@pytest.mark.parametrize("name", ["canvas", "gradescope", "plain"])
def test_a_folder_of_the_first_release_keeps_its_class(tmp_path, name):
    """The zip holds three folders that release 0.1.0 wrote, each for a few invented students."""
    shutil.unpack_archive(Path(__file__).parents[1] / "formats/grades-1.zip", tmp_path)
    room = Classroom(tmp_path)
    room.out = tmp_path / name
    columns = "name", "id", "email", "section", "status", "total", "q1", "submission", "late"
    columns += "superseded", "canvas_id", "review", "feedback"
    room.rows = read_csv(room.out / "grades.csv")
    before = room.table(*columns)
    room.grade({"new.ipynb": work(4, "Delta Newcomer|009")})
    assert room.row("009")["total"] == "4"
    assert [row for row in room.table(*columns) if row[1] != "009"] == before
    assert not list(room.out.rglob("*edited*"))

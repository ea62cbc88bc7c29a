import os
import zipfile
from pathlib import Path

import msgspec
import pytest
from classroom import OUTLINE, PDF, Classroom, save, save_zip, work

from tastelab.autograder.outline import Limits
from tastelab.autograder.uploads import files_of
from tastelab.errors import UserError
from tastelab.gradebook import unpack
from tastelab.gradebook.download import Download
from tastelab.gradebook.exports import sort_out

METADATA = """---
submission_1:
  :submitters:
  - :name: Alpha Tester
    :sid: 0012
    :email: alpha@example.edu
  - :name: Beta Dummy
    :sid:
    :email: beta@example.edu
  :results:
    output: 'Text

      :submitters: none

'
    tests:
    - name: q1
  :history:
  - :submitters:
    - :name: Former Partner
  :created_at: 2026-04-26 17:34:00.861687000 Z
submission_2:
  :history:
  - :submitters: &1
    - :name: Gamma Sample
      :sid: '0034'
  :submitters: *1
"""
PAIR = ("Alpha Tester|0012", "Beta Dummy")
EXPORTS = {
    "plain": {"a.ipynb": work(8, *PAIR), "b/x.ipynb": work(3, "Gamma Sample")},
    "Gradescope": {
        "submission_metadata.yml": METADATA,
        "submission_1/x.ipynb": work(8, *PAIR),
        "submission_2/x.ipynb": work(3),
    },
    "Canvas": {
        "testeralpha_11_500_x.ipynb": work(8, *PAIR),
        "testeralpha_11_501_notes.pdf": PDF,
        "testeralpha_11_text.html": "<p>See the file.",
        "samplegamma_13_502_x.ipynb": work(3, "Gamma Sample"),
    },
    "anonymous Canvas": {
        "anon_aB3_500_x.ipynb": work(8, *PAIR),
        "LATE_anon_123_502_x.ipynb": work(3, "Gamma Sample"),
    },
    "Moodle": {
        "Alpha Tester_5_assignsubmission_file/x.ipynb": work(8, *PAIR),
        "Alpha Tester_5_assignsubmission_onlinetext/onlinetext.html": "<p>See the file.",
        "Gamma Sample_6_assignsubmission_file_/x.ipynb": work(3),
    },
    "flat Moodle, with teams and blind marking": {
        "Group 1_5_assignsubmission_file_notes.pdf": PDF,
        "Group 1_5_assignsubmission_file_x.ipynb": work(8, *PAIR),
        "Participant_6_assignsubmission_file_x.ipynb": work(3, "Gamma Sample"),
    },
}
CLUTTER = {".DS_Store": "", "Thumbs.db": "", "__MACOSX/._a.ipynb": "", "roster.csv": ""}


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


@pytest.mark.parametrize("platform", EXPORTS)
@pytest.mark.parametrize("wrapper", ["", "export/"])
@pytest.mark.parametrize("zipped", [False, True])
def test_every_form_of_a_download_gives_the_same_grades(room, platform, wrapper, zipped):
    files = CLUTTER | {wrapper + name: c for name, c in (EXPORTS[platform] | CLUTTER).items()}
    room.path = (save_zip if zipped else save)(files, room.root / "download")
    assert room.grade().table("name", "total") == [
        ("Alpha Tester", "8"),
        ("Beta Dummy", "8"),
        ("Gamma Sample", "3"),
    ]
    assert len(room.uploads) == 2
    assert set(room.uploads) <= {name.split("/")[0] for name in EXPORTS[platform]}
    assert not list(room.out.glob(".unpacked*"))


def test_a_folder_that_holds_only_a_zipped_export_is_that_export(room):
    room.path.mkdir()
    save_zip(EXPORTS["Canvas"], room.path / "submissions.zip")
    assert room.grade().canvas() == {"11": "8", "13": "3"}


def test_one_notebook_or_one_groups_folder_is_one_submission(room):
    files = {"g/a.ipynb": work(8), "g/.ipynb_checkpoints/a.ipynb": work(8), "g/data.csv": ""}
    assert room.grade(files).table("submission", "total") == [("g", "8")]
    room.path /= "g/a.ipynb"
    assert room.grade(fresh=True).table("submission", "total") == [("a.ipynb", "8")]


def test_a_class_among_the_submissions_is_flagged(room):
    room.grade({f"{section}/{n}.ipynb": work(n) for section in "AB" for n in range(3)})
    assert all("a class of its own" in row["flags"] for row in room.rows)


def test_numbered_file_names_are_not_taken_for_canvas(room):
    room.grade(
        {"lab_10_2026_a.ipynb": work(1, "A Dummy"), "lab_10_2026_b.ipynb": work(2, "B Dummy")}
    )
    assert room.table("name", "canvas_id") == [("A Dummy", ""), ("B Dummy", "")]


def test_gradescope_keeps_zeros_and_times_and_notices_lost_folders(room):
    room.grade({"submission_metadata.yml": METADATA, "submission_1/x": work(8, *PAIR, "A Third")})
    assert room.row("0012")["submitted"] == "2026-04-26 17:34:00+00:00"
    assert (room.row("0034")["status"], room.row("0034")["total"]) == ("unreadable", "")
    assert "not on the Gradescope submission" in room.row("A Third")["flags"]


def test_gradescopes_grades_file_says_which_submissions_were_late(room):
    roster = (
        "Name,SID,Submission ID,Lateness (H:M:S)\nAlpha Tester,0012,1,00:10:00\n"
        "Beta Dummy,0013,1,00:10:00\nGamma Sample,0034,2,00:00:00\n"
    )
    room.grade(EXPORTS["Gradescope"], roster)
    assert room.table("id", "late") == [("0012", "yes"), ("0013", "yes"), ("0034", "")]


@pytest.mark.parametrize("text", ["a: [", "- a list", "submission_1: text", ""])
def test_damaged_gradescope_metadata_is_refused(room, text):
    with pytest.raises(UserError, match="export the submissions again"):
        room.grade({"submission_metadata.yml": text, "submission_1/x": work(8)})


def test_a_late_canvas_resubmission_names_the_score_that_was_on_time(room):
    room.grade({"dummy_11_500_x.ipynb": work(4), "dummy_LATE_11_900_x-1.ipynb": work(9)})
    assert room.table("total", "late", "flags") == [
        ("9", "yes", "Late. | On time: dummy_11_500_x.ipynb (4).")
    ]


def test_a_canvas_text_entry_alone_is_an_unreadable_submission(room):
    room.grade({"dummy_11_text.html": "<p>A link."})
    assert room.table("canvas_id", "status") == [("11", "unreadable")]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
@pytest.mark.parametrize("others", [{}, {"b.ipynb": work(1)}])
def test_a_link_is_not_followed(room, others):
    outside = save({"a.ipynb": work(9), "b.ipynb": work(9)}, room.root / "outside")
    room.path.mkdir()
    (room.path / "link").symlink_to(outside)
    assert ("link", "unreadable") in room.grade(others).table("submission", "status")
    assert set(room.uploads) == set(others)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bad/../../../escaped", b"x"),
        ("bad\\..\\..\\..\\escaped", b"x"),
        ("bad/huge.ipynb", bytes(2**20 + 1)),
        ("bad/x.ipynb", b"to be damaged"),
        ("bad/" + "x" * 300, b"x"),
        ("x" * 300, b"x"),
    ],
    ids=["escape", "Windows escape", "huge", "damaged", "long name", "long top-level name"],
)
def test_a_bad_member_costs_only_its_own_submission(tmp_path, name, content):
    room = Classroom(tmp_path, msgspec.structs.replace(OUTLINE, limits=Limits(upload_mb=1)))
    room.path = save_zip({name: content, "good.ipynb": work(8)}, tmp_path / "class.zip")
    room.path.write_bytes(room.path.read_bytes().replace(b"to be damaged", b"it is damaged"))
    assert room.grade().table("status", "total") == [("graded", "8"), ("unreadable", "")]
    assert not list(tmp_path.rglob("escaped"))


@pytest.mark.parametrize(
    ("name", "limit", "cause"),
    [
        ("../escaped", "", "outside its folder"),
        ("/escaped", "", "outside its folder"),
        ("a", "MAX_MEMBERS", "holds more than"),
        ("a", "MAX_GB", "unpacks to more than"),
    ],
)
def test_a_zip_past_a_limit_is_refused_before_grading(room, monkeypatch, name, limit, cause):
    if limit:
        monkeypatch.setattr(unpack, limit, 0)
    room.path = save_zip({name: "x", "good.ipynb": work(8)}, room.root / "class.zip")
    with pytest.raises(UserError, match=cause):
        room.grade()
    assert room.uploads is None


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name_are_both_graded(room):
    room.path = save_zip({"a.ipynb": work(1)}, room.root / "class.zip")
    with zipfile.ZipFile(room.path, "a") as archive:
        archive.writestr("a.ipynb", work(2))
    assert room.grade().table("submission", "total") == [("a (2).ipynb", "2"), ("a.ipynb", "1")]


def test_accents_survive_a_zip_that_does_not_declare_utf8(room):
    room.path = save_zip({"B@@ta Dummy_5_assignsubmission_file/x": work(1)}, room.root / "c.zip")
    room.path.write_bytes(room.path.read_bytes().replace(b"B@@ta", "Bêta".encode()))
    assert room.grade().table("name") == [("Bêta Dummy",)]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("nowhere", "does not exist"),
        ("in", "no submissions"),
        ("cut.zip", "download it again"),
        ("course", "the course itself"),
    ],
)
def test_a_path_with_nothing_to_grade_is_refused(room, path, cause):
    room.path = save({"in/.DS_Store": "", "cut.zip": b"PK\3\4"}, room.root) / path
    with pytest.raises(UserError, match=cause):
        room.grade()
    assert not (room.out / "grades.csv").exists()


GROUPS = {"Ada Quillon|1001": "Chen Brandel|1002", "Max Ortiz|1015": "Jo Tate|1016"}
FIRST, SECOND = (work(score, *pair) for score, pair in zip((8, 3), GROUPS.items()))
EVERYONE = [("Ada Quillon", "8"), ("Chen Brandel", "8"), ("Jo Tate", "3"), ("Max Ortiz", "3")]
BLACKBOARD = "Lab_9_{}_attempt_2026-11-03-14-02-11{}"
TEAM_DOWNLOADS = {
    "Canvas": ("a1_1_5001_70001_x.ipynb", "b1_1_LATE_5015_70002_x.ipynb"),
    "Canvas, with words": ("blueherons_5001_70001_x.ipynb", "redkites_5015_70002_x.ipynb"),
    "Moodle": (
        "Blue Herons_17_assignsubmission_file/x.ipynb",
        "Default group_assignsubmission_file/x.ipynb",
    ),
    "Moodle, in German": (
        "Gruppe A_17_assignsubmission_file_x.ipynb",
        "Standard-Gruppe_assignsubmission_file_x.ipynb",
    ),
    "Blackboard": (
        BLACKBOARD.format("Group 3", "_x.ipynb"),
        BLACKBOARD.format("mortiz2", "_my_x.ipynb"),
    ),
    "Brightspace": (
        "10231-6203 - Blue Herons - Nov 3, 2026 214 PM/x.ipynb",
        "10232-6203 - Red Kites - Nov 3, 2026 1114 AM - x.ipynb",
    ),
}


@pytest.mark.parametrize("roster", [None, "Name\nAda Quillon\nChen Brandel\nJo Tate\nMax Ortiz"])
@pytest.mark.parametrize("platform", TEAM_DOWNLOADS)
def test_a_teams_name_is_not_a_student(room, platform, roster):
    room.grade(dict(zip(TEAM_DOWNLOADS[platform], (FIRST, SECOND))), roster)
    assert room.table("name", "total") == EVERYONE
    assert {row["flags"] for row in room.rows} <= {"", "Late."}


def test_one_name_that_may_be_a_teams_or_an_uploaders_is_flagged(room):
    room.grade({"Blue Herons_17_assignsubmission_file/x.ipynb": FIRST})
    assert room.table("name", "review") == [("Ada Quillon", "yes"), ("Chen Brandel", "yes")]


def test_a_canvas_groups_id_is_its_first_members_and_lateness_is_kept(room):
    room.grade(dict(zip(TEAM_DOWNLOADS["Canvas"], (FIRST, SECOND))))
    assert room.canvas() == {"5001": "8", "5015": "3"}
    assert (room.row("Chen Brandel")["canvas_id"], room.row("Jo Tate")["late"]) == ("5001", "yes")


@pytest.mark.parametrize(
    "name",
    [
        "a1_1_5001_70001_x.ipynb",
        "section_101_5001_70001_x.ipynb",
        "cs_189_group_12_5001_70001_9_lab.ipynb",
        "quillonada_5001_70001_123456789_lab_9.ipynb",
        "quillonada_5001_70001_2026_11_03.ipynb",
        "2026_fall_3_LATE_5001_70001_x.ipynb",
        "李娜_5001_70001_x.ipynb",
    ],
)
def test_canvas_ids_are_found_among_other_numbers(name):
    [submission] = sort_out([Path(name)])
    assert (submission.account, submission.file_id) == ("5001", "70001")


@pytest.mark.parametrize("receipt", ["Name: Ada Quillon (a_q7)\nAssignment: Lab 9\n", ""])
def test_blackboards_receipt_is_not_a_submission(room, receipt):
    login = "a_q7" if receipt else "aquillon"
    files = {BLACKBOARD.format(login, ".txt"): receipt, BLACKBOARD.format(login, "_x.ipynb"): FIRST}
    assert room.grade(files).table("id", "submitted", "flags") == [
        (id, "2026-11-03 14:02:11", "") for id in ("1001", "1002")
    ]


def test_blackboards_login_names_the_uploader(room):
    room.grade({BLACKBOARD.format("aquillon", "_x.ipynb"): work(8)})
    assert room.table("id", "total") == [("aquillon", "8")]
    room.grade(roster="Last Name,First Name,Username,Student ID\nQuillon,Ada,aquillon,1001")
    assert room.table("id", "total", "flags") == [("1001", "8", "")]


def test_brightspace_names_the_uploader_and_the_time(room):
    folder = "10231-6203 - Group 2 - Ada Quillon - Nov {}, 2026 114 PM/x.ipynb"
    room.grade({folder.format(10): work(8), folder.format(3): work(8), "index.html": "<html>"})
    assert room.table("name", "submitted", "flags") == [("Ada Quillon", "2026-11-10 13:14:00", "")]


@pytest.mark.parametrize("roster", [None, "Name,SID\nAda Quillon,1001"])
def test_the_name_that_google_forms_adds_is_a_hint(room, roster):
    room.grade({"recommenders-A1 - Ada Quillon (1).ipynb": work(8)}, roster)
    assert room.rows[-1]["name"] == "" and "suggests Ada Quillon" in room.rows[-1]["flags"]


@pytest.mark.parametrize("mark", ["...\n", "...\n---\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_gradescopes_metadata_may_have_document_marks(room, mark, newline):
    text = METADATA.replace("submission_2:", f"{mark}submission_2:").replace("\n", newline)
    room.grade(EXPORTS["Gradescope"] | {"submission_metadata.yml": text})
    assert room.row("0034")["total"] == "3"


@pytest.mark.parametrize("layout", ["merged", "folders", "zips"])
def test_two_platforms_downloads_in_one_folder_make_one_gradebook(room, layout):
    downloads = {"gs": EXPORTS["Gradescope"], "canvas": {"quillonada_5001_70001_x.ipynb": FIRST}}
    save({"emailed.ipynb": SECOND}, room.path)
    for name, files in downloads.items():
        if layout == "zips":
            save_zip(files, room.path / f"{name}.zip")
        else:
            save(files, room.path / name if layout == "folders" else room.path)
    assert len(room.grade().rows) == 7 and room.summary.statuses["graded"] == 7
    assert room.canvas() == {"5001": "8"}


def test_an_upload_that_poses_as_a_download_does_not_stop_the_class(room):
    room.grade({"a/submission_metadata.yml": "[" * 5000, "a/x.ipynb": FIRST, "b.ipynb": SECOND})
    assert room.table("name", "total") == EVERYONE


@pytest.mark.parametrize("zipped", [False, True])
def test_an_upload_nested_thousands_deep_does_not_stop_the_class(room, zipped):
    files = {"a/x.ipynb": FIRST, "b.ipynb": SECOND}
    if zipped:
        room.path = save_zip(files | {"a/" * 3000 + "x": ""}, room.root / "class.zip")
        assert room.grade().table("name", "total") == EVERYONE
        return
    folders = [save(files, room.path) / ("a/" * n) for n in range(2, 1500)]
    for folder in folders:
        folder.mkdir()
    try:
        assert [name for name, _ in files_of([room.path])] == ["b.ipynb", "a/x.ipynb"]
        assert [s.key for s in Download(None, 1, []).submissions(room.path)] == ["a", "b.ipynb"]
    finally:
        for folder in reversed(folders):
            folder.rmdir()


def test_a_failure_to_write_while_unpacking_is_our_error(tmp_path):
    resource = pytest.importorskip("resource")
    path = save_zip({"a.ipynb": bytes(5000), "b.ipynb": bytes(5000)}, tmp_path / "class.zip")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        found = Download(lambda: tmp_path / "scratch", 1, []).submissions(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(s.result.status, s.paths) for s in found] == [("error", [])] * 2
    assert "File too large" in found[0].result.reason

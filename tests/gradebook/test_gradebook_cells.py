"""From a group cell as it was typed to the gradebook's rows. Everyone here is invented."""

import pytest
from classroom import Classroom, work

from tastelab.checks.group import read_members

ROSTER = """Name,SID,Email
Ada Quillon,1001,aquillon@example.edu
Chen Brandel,1002,cb77@example.edu
Max Ortiz,1015,mortiz@example.edu
Maria Jose Garcia Lopez,1016,mjg@example.edu
Jörg Müller,U12345678,jm@example.edu
"""


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def typed(text, after=""):
    """A slash with spaces around it stands for a new line."""
    cell = 'group = """\n{}\n"""\n{}'.format(text.replace(" / ", "\n"), after)
    members = ("|".join(vars(member).values()) for member in read_members(cell))
    return work(8, *members, group=cell)


def scored(room):
    return sorted((row["name"], row["review"]) for row in room.rows if row["total"])


@pytest.mark.parametrize(
    "text",
    [
        "Group 14 / Ada Quillon, 1001 / Chen Brandel, 1002",
        "Ada Quillon, aquillon / Chen Brandel, cbrandel",
        "Quillon, Ada | Brandel, Chen",
        "Ada Quillon Chen Brandel",
        "ada quillon chen brandel 1001 1002",
        "Ada Quillon, Chen Brandel, 1002",
        "Quillon Ada - Brandel Chen",
        "1001 1002",
        "aquillon / cb77",
        "AQuillon@Example.edu, cb77@example.edu",
        "Ada, 1001 / C. Brandel, 1002",
        "Ada Quilon, 1001 / Brandel Chen, 01002",
        "Ada Quillon / Chen Brandel / Ada Quillon, 1001",
        "Ada Quillon, ada.personal@mail.example / Chen Brandel",
        "@aquillon @cb77",
        "Full Name: Ada Quillon, student ID or email: 1001 / Chen Brandel, chenb, 1002",
        "A. Quillon, Chen B.",
        "Ada Quillon, 1002 / Chen Brandel, 1001",
        "me and Ada Quillon -- Chen Brandel",
        "Members: / Student 1: Ada Quillon (she/her) / Partner: Chen (Kevin) Brandel, cb77",
        "Nombre: Ada Marie Quillon, 1001 / Nombre: Chen Brandel",
    ],
)
def test_a_roster_finds_its_students_however_they_are_typed(room, text):
    room.grade({"a.ipynb": typed(text)}, ROSTER)
    assert scored(room) == [("Ada Quillon", ""), ("Chen Brandel", "")]


@pytest.mark.parametrize(
    "text",
    [
        "Garcia Lopez, Maria Jose / Müller, Jörg",
        "Garcia Lopez, Maria Jose, 1016 / Joerg Mueller, U 1234 5678",
        "María-José García López & JORG MULLER",
        "Maria Jose Garcia Lopez / Joerg Mueller",
    ],
)
def test_long_and_accented_names_are_one_student_each(room, text):
    room.grade({"a.ipynb": typed(text)}, ROSTER)
    assert scored(room) == [("Jörg Müller", ""), ("Maria Jose Garcia Lopez", "")]


@pytest.mark.parametrize("stranger", ["Max Tate", "Zed Unknown", "Max T."])
def test_a_stranger_who_types_a_students_id_gives_them_nothing(room, stranger):
    room.grade({"a.ipynb": typed(f"Ada Quillon, 1001 / {stranger}, 1015")}, ROSTER)
    assert scored(room) == [("Ada Quillon", ""), (stranger, "yes")]
    assert (room.row("1015")["status"], room.row("1015")["review"]) == ("missing", "yes")
    assert "Ortiz" not in room.page(room.row("1001")["feedback"])


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("Ada Quillon, 1001 / Max Ortiz (absent)", ""),
        ("Ada Quillon, 1001 / Max Ortiz, 1015 (absent)", ""),
        ("Ada Quillon, 1001", "# thanks to max ortiz for the hint"),
        ("Ada Quillon, 1001", "# Max Ortiz, 1015"),
        ("Ada Quillon, 1001 / Bob Ortiz, 1015", ""),
    ],
)
def test_a_student_who_may_not_be_a_member_is_flagged(room, text, after):
    room.grade({"a.ipynb": typed(text, after)}, ROSTER)
    assert room.row("1001")["total"] == "8"
    assert [name for name, _ in scored(room)] == ["Ada Quillon", "Max Ortiz"]
    assert room.row("1015")["review"] == "yes"


@pytest.mark.parametrize("roster", [ROSTER, None])
@pytest.mark.parametrize(
    "text",
    [
        "Blue Herons / Ada Quillon, 1001 / Chen Brandel, 1002",
        "Gruppe 3 / Ada Quillon, 1001 / Chen Brandel, 1002",
        "Ada Quillon, 1001, Computer Science / Chen Brandel, 1002, Applied Maths",
        "Ada Quillon, 1001 / Chen Brandel, 1002 / we ran out of time",
    ],
)
def test_text_that_may_be_no_name_gives_a_flag_and_no_row(room, text, roster):
    room.grade({"a.ipynb": typed(text)}, roster)
    assert scored(room) == [("Ada Quillon", "yes"), ("Chen Brandel", "yes")]
    assert "given no row" in room.row("1001")["flags"]


def test_without_a_roster_names_run_together_give_one_flagged_submission(room):
    assert scored(room.grade({"a.ipynb": typed("Ada Quillon Chen Brandel")})) == [("", "yes")]
    assert "may be more than one person" in room.rows[0]["flags"]


def test_a_mistyped_name_points_to_the_student_it_may_be(room):
    room.grade({"a.ipynb": typed("Ada Quilon")}, ROSTER)
    assert scored(room) == [("Ada Quilon", "yes")]
    assert "May be the “Ada Quilon”" in room.row("1001")["flags"]


@pytest.mark.parametrize("roster", [ROSTER, None])
@pytest.mark.parametrize(
    "line",
    [
        "absent: Max Ortiz",
        "Team absentee: Max Ortiz",
        "Did not contribute: Max Ortiz",
        "Not here: Max Ortiz, 1015",
        "krank: Chen Brandel and Max Ortiz",
        "Away: / Chen Brandel / Max Ortiz",
        "缺席：Max Ortiz",
        "Max Ortiz (sick)",
        "Max Ortiz (moved)",
        "Max Ortiz, 1015, sick",
        "Max Ortiz, 1015 (away in week 9)",
        "Max Ortiz, 1015 (left at 11)",
        "(away) Max Ortiz",
        "Max Ortiz - No Show",
        "Max Ortiz; left early",
        "# Max Ortiz",
    ],
)
def test_any_remark_beside_a_name_holds_that_student_and_is_quoted(room, line, roster):
    room.grade({"a.ipynb": typed(f"Ada Quillon / {line}")}, roster)
    assert (room.row("Ada Quillon")["held"], room.row("Max Ortiz")["held"]) == ("", "yes")
    assert f"“{line.replace(' / Chen Brandel /', '')}”" in room.row("Max Ortiz")["flags"]


def test_a_remark_holds_a_member_whom_the_platform_lists_too(room):
    listed = "submission_1:\n  :submitters:\n  - :sid: '1001'\n  - :sid: '1015'\n"
    cell = typed("Ada Quillon / Absent: Max Ortiz")
    room.grade({"submission_metadata.yml": listed, "submission_1/x.ipynb": cell}, ROSTER)
    assert (room.row("1001")["held"], room.row("1015")["held"]) == ("", "yes")


LOGINS = """Name,SID,Username
Ada Quillon,1001,aquillon
Ben Quillon,1002,bquillon
Alexander Chen,1003,achen
Alexandra Chen,1004,achen2
Mohammed Al-Rashid,1005,mar
Seo-yeon Park,1006,spark
Katherine Johnson,1007,kjohnson
"""


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("aquillon, kjohnson", ["1001", "1007"]),
        ("@spark @achen", ["1003", "1006"]),
        ("Ada and Ben Quillon", ["1001", "1002"]),
        ("Alex Chen, achen2@example.edu", ["1004"]),
    ],
)
def test_logins_and_a_shared_surname_are_sure(room, text, ids):
    room.grade({"a.ipynb": typed(text)}, LOGINS)
    found = sorted((row["id"], row["flags"]) for row in room.rows if row["total"])
    assert found == [(id, "") for id in ids]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Mohamed Alrashid", ["1005"]),
        ("Seoyon Prak", ["1006"]),
        ("Kate Johnson", ["1007"]),
        ("Ada, Ben", ["1001", "1002"]),
        ("A. Chen", ["1003", "1004"]),
        ("Zed Unknown, spark@mail.example", ["1006"]),
        ("Zed Unknown", []),
    ],
)
def test_a_name_that_is_only_likely_gives_candidates_and_no_score(room, text, ids):
    room.grade({"a.ipynb": typed(text)}, LOGINS)
    assert sorted(row["id"] for row in room.rows if "May be the" in row["flags"]) == ids
    assert {(row["id"], row["held"]) for row in room.rows if row["total"]} == {("", "yes")}

import pytest
from classroom import ERROR, PDF, Classroom, work

from tastelab.autograder.results import Result
from tastelab.checks.group import Member
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.identity import Ruling, identify
from tastelab.gradebook.people import Directory, Person

ROSTER = """Name,SID,Email,Section
Alpha Tester,001,alpha@example.edu,CS 189 Section A1
Bêta Van Dummy,002,beta@example.edu,CS 189 Section A1
Gamma Middle Sample,003,gamma@example.edu,CS 189 Section B1
Twin Name,004,twin4@example.edu,CS 189 Section A1
Twin Name,005,twin5@example.edu,CS 189 Section B1
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)
    Points Possible,,,,,5
"Tester, Alpha",11,001,alpha,A1,4
"Dummy, Beta",12,002,beta,A1,4
"Name, Twin",14,004,twin4,A1,
"Name, Twin",15,005,twin5,A1,
"Student, Test",99,,a1b2c3,A1,
"""


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def test_a_group_shares_its_score_and_the_absent_have_none(room):
    room.grade(
        {"a.ipynb": work(7.5, "Alpha Tester", "|002", answers={"1": "Gaps grow fast."})}, ROSTER
    )
    assert room.table("id", "status", "total", "q1", "participation", "flags") == [
        ("001", "graded", "7.5", "7.5", "1", ""),
        ("002", "graded", "7.5", "7.5", "1", ""),
        *((f"00{n}", "missing", "", "", "", "") for n in (3, 4, 5)),
    ]
    assert room.row("003")["section"] == "B1"
    assert (room.summary.statuses["graded"], room.summary.statuses["missing"]) == (2, 3)
    assert room.summary.need_a_person == 0


@pytest.mark.parametrize(
    "typed",
    [
        "beta van dummy",
        "Van Dummy, BÊTA",
        "Dummy Beta-Van",
        "|2",
        "||Beta@Example.edu",
        "B Dummy|002",
    ],
)
def test_a_student_is_found_however_they_type_themselves(room, typed):
    room.grade({"a.ipynb": work(6, typed)}, ROSTER)
    assert (room.row("002")["total"], room.row("002")["flags"], len(room.rows)) == ("6", "", 5)


@pytest.mark.parametrize("typed", ["Gamma Sample", "Gamma Middle Sample|930", "Nickname|003"])
def test_a_near_match_counts_and_is_flagged(room, typed):
    row = room.grade({"a.ipynb": work(6, typed, section="B1")}, ROSTER).row("003")
    assert row["total"] == "6"
    assert "was taken to be" in row["flags"]


@pytest.mark.parametrize("typed", ["Twin Name", "Alpha Tester|004", "|001|twin4@example.edu"])
def test_a_line_that_fits_two_students_goes_to_neither(room, typed):
    room.grade({"a.ipynb": work(6, typed)}, ROSTER)
    [graded] = [row for row in room.rows if row["status"] == "graded"]
    assert "matched to nobody" in graded["flags"]
    assert room.summary.statuses["missing"] == 5
    assert sum("May be" in row["flags"] for row in room.rows) == 2


@pytest.mark.parametrize("roster", [ROSTER, None])
def test_namesakes_are_told_apart_by_id(room, roster):
    room.grade({"a": work(3, "Twin Name|004"), "b": work(9, "Twin Name|005")}, roster)
    assert (room.row("004")["total"], room.row("005")["total"]) == ("3", "9")


def test_a_namesake_who_is_not_on_the_roster_keeps_their_own_row(room):
    room.grade({"a": work(3, "Alpha Tester|001"), "b": work(9, "Alpha Tester|777")}, ROSTER)
    assert (room.row("001")["total"], room.row("777")["total"]) == ("3", "9")


def test_two_accounts_with_one_name_are_two_students(room):
    files = {f"Alpha Tester_{n}_assignsubmission_file/a.ipynb": work(n) for n in (3, 9)}
    assert room.grade(files).table("total") == [("3",), ("9",)]
    assert room.grade(roster=ROSTER).row("001")["status"] == "missing"


def test_ids_that_differ_only_in_zeros_are_two_students_on_a_roster(room):
    room.grade({"a": work(6, "|07")}, "Name,SID\nOne Dummy,7\nTwo Dummy,07\n")
    assert room.table("id", "total") == [("07", "6"), ("7", "")]


def test_one_id_under_two_unlike_names_gives_two_flagged_rows(room):
    room.grade({"a": work(3, "Alpha Tester|1"), "b": work(9, "Beta Dummy|1")})
    assert room.table("total", "review") == [("3", "yes"), ("9", "yes")]


def test_partners_who_type_one_email_are_two_students(room):
    room.grade({"a": work(3, "Alpha Dummy||us@example.edu", "Beta Dummy||us@example.edu")})
    assert room.table("name", "total") == [("Alpha Dummy", "3"), ("Beta Dummy", "3")]


def test_names_run_together_on_one_line_are_split_by_the_roster(room):
    room.grade({"a": work(6, "Alpha Tester and Beta Van Dummy")}, ROSTER)
    assert (room.row("001")["total"], room.row("002")["total"], len(room.rows)) == ("6", "6", 5)


def test_the_highest_resubmission_counts_and_the_row_names_the_rest(room):
    room.grade({name: work(n, "Alpha Tester|1") for name, n in zip("abc", (4, 9, 6))})
    assert room.table("total", "submission", "superseded", "flags") == [
        ("9", "b", "c (6) | a (4)", "")
    ]


@pytest.mark.parametrize("roster", [ROSTER, CANVAS, None])
@pytest.mark.parametrize("own", ["Alpha Tester|001", "Alpha Tester|901", "Alpha"])
def test_naming_someone_cannot_lower_their_score(room, roster, own):
    files = {
        "testeralpha_11_500_a.ipynb": work(9, own),
        "dummybeta_LATE_12_600_a.ipynb": work(1, "Beta Dummy|002", "Alpha Tester|001"),
    }
    room.grade(files, roster)
    [row] = [row for row in room.rows if row["canvas_id"] == "11"]
    assert (row["total"], row["late"], row["review"]) == ("9", "", "yes")
    assert room.canvas() == {"12": "1"} | ({} if row["held"] else {"11": "9"})


def test_a_score_is_not_imported_while_better_work_may_be_the_students(room):
    room.grade({"a": work(9, "Twin Name"), "b": work(1, "|001", "|004")}, CANVAS)
    assert room.canvas() == {"11": "1"}
    assert "Name, Twin (004), until this is settled: Better work" in str(room.summary)


@pytest.mark.parametrize(
    ("own", "other", "status", "total"),
    [(PDF, 8, "graded", "8"), (PDF, 0, "unreadable", ""), (ERROR, 8, "error", "")],
)
def test_a_failed_upload_gives_way_only_to_real_work(room, own, other, status, total):
    files = {"testeralpha_11_500_a.ipynb": own, "dummybeta_12_600_a.ipynb": work(other, "|001")}
    row = room.grade(files, CANVAS).row("001")
    assert (row["status"], row["total"], row["review"]) == (status, total, "yes")
    assert all(name in row["submission"] + row["superseded"] for name in files)


def test_the_platform_says_which_namesake_uploaded(room):
    room.grade({"nametwin_15_500_a.ipynb": work(6, "Twin Name", "Alpha Tester|alpha")}, CANVAS)
    assert room.canvas() == {"11": "6", "15": "6"}
    assert (len(room.rows), room.summary.need_a_person) == (4, 0)


def test_an_uploader_who_mistypes_a_classmates_id_gives_them_nothing(room):
    room.grade({"testeralpha_11_500_a.ipynb": work(6, "Alpha Tester|002")}, ROSTER)
    assert (room.row("001")["total"], room.row("002")["status"]) == ("6", "missing")


def test_an_uploader_whom_the_notebook_does_not_name_is_flagged(room):
    room.grade({"testeralpha_11_500_a.ipynb": work(6, "|002")}, CANVAS)
    assert "not in its group cell" in room.row("001")["flags"]


def test_unknown_names_wrong_sections_and_the_graders_doubts_are_flagged(room):
    room.grade({"a": work(6, "|001", "|003", "Stray Person", flags=["Look."])}, ROSTER)
    assert room.row("001")["flags"] == "Look."
    assert "Wrong section" in room.row("003")["flags"]
    assert "Not on the roster" in room.row("Stray Person")["flags"]
    assert room.summary.need_a_person == 1


def test_a_roster_with_other_section_names_gives_one_note_and_no_flags(room):
    room.grade({"a": work(6, "|1")}, "Name,SID,Section\nAlpha Tester,1,Lab A10\n")
    assert room.row("1")["flags"] == ""
    assert "nobody's section was checked" in str(room.summary)


def test_a_submission_that_names_nobody_has_its_own_row(room):
    room.grade({"Alpha Tester.pdf": PDF, "b.ipynb": work(6)}, ROSTER)
    assert room.table("submission", "status", "total")[-2:] == [
        ("Alpha Tester.pdf", "unreadable", ""),
        ("b.ipynb", "graded", "6"),
    ]
    assert "suggests Alpha Tester (001)" in room.rows[-2]["flags"]


def ruled(members, roster, *rulings):
    """Return each student's name or id in one submission, with whether the match is doubtful."""
    people = [Member(*member.split("|")) for member in members]
    submission = Submission("a", [], result=Result("graded", members=people))
    directory = Directory(Person(*person.split("|")) for person in roster)
    found = identify([submission], directory, [Ruling("a", *ruling) for ruling in rulings])
    return {s.person.id or s.person.name: bool(own[0].doubt) for s, own in found.items() if own}


TWINS = ("Twin Name|004", "Twin Name|005", "Max Ortiz|015")


@pytest.mark.parametrize(
    ("members", "ruling", "students"),
    [
        (["Twin Name"], ("Twin Name", "005"), {"005": False}),
        (["Twin Name"], ("Twin Name", "005", False), {"004": False}),
        (["Max Tate|015"], ("Max Tate (015)", "015"), {"015": False}),
        (["Bob Ortiz|015"], ("Bob Ortiz", "015", False), {"Bob Ortiz": True}),
        (["Max Ortiz", "|004"], ("", "015", False), {"004": False}),
        (["Max Ortiz", "Blue Herons"], ("Blue Herons", "", False), {"015": False}),
        (["Max Ortiz"], ("", "004"), {"004": False, "015": False}),
        (["New Student|777"], ("New Student", "777"), {"777": False}),
    ],
)
def test_a_ruling_by_staff_settles_who_a_name_is(members, ruling, students):
    assert ruled(members, TWINS, ruling) == students


def test_a_moodle_student_keeps_one_row_over_two_assignments(room):
    names = (f"Alpha Tester_{n}_assignsubmission_file/a.ipynb" for n in (3, 90))
    assert room.grade(dict.fromkeys(names, work(5, "Alpha Tester|1"))).table("id") == [("1",)]

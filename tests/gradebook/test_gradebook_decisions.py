"""What staff decide feeds every output, and stays decided."""

import pytest
from classroom import OUTLINE, PDF, PLAN, Classroom, replanned, save, work
from msgspec.structs import replace

from tastelab.errors import UserError

ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section
Alpha Tester,11,001,alpha@example.edu,A1
Beta Dummy,12,002,beta@example.edu,A1
Twin Name,14,004,twin4@example.edu,A1
Twin Name,15,005,twin5@example.edu,A1
"""
ANSWER = {"1": "Gaps weaken the similarities."}


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path).grade({"a": work(5, "|001", "|002", answers=ANSWER)}, ROSTER)


def feedback(room, student):
    return room.page(room.row(student)["feedback"])


@pytest.mark.parametrize(
    "line", ["001,q1,9,Why", "1, Q1 ,9.0,Why", "ALPHA@example.edu,first,9,Why"]
)
def test_a_questions_points_reach_every_output_and_survive_a_regrade(room, line):
    row = room.decide(line).grade().row("001")
    assert (row["q1"], row["total"], row["flags"], room.row("002")["total"]) == ("9", "9", "", "5")
    assert room.canvas() == {"11": "9", "12": "5"}
    assert "(Why)" in row["decisions"] and "a decision for 1 student" in room.page("report.html")
    assert "9 / 10" in feedback(room, "001") and "5 / 10" in feedback(room, "002")


def test_a_submissions_name_stands_for_its_group(room):
    assert room.decide("a,q1,9,Why").canvas() == {"11": "9", "12": "9"}
    assert room.row("001")["feedback"] == room.row("002")["feedback"]


def test_a_partner_reads_neither_a_comment_nor_a_reason(room):
    room.decide("001,comment,See *me*.,Private", "001,comment,Also this.,", "001,excused,,Illness")
    assert "See <em>me</em>." in feedback(room, "001") and "Also this." in feedback(room, "001")
    pages = [room.page(page) for page in (room.out / "feedback").iterdir()]
    assert sum("See <em>" in page or "excused" in page for page in pages) == 1
    assert not any("Private" in page or "Illness" in page for page in pages)
    assert (room.row("001")["status"], room.row("001")["total"]) == ("excused", "")


def test_a_comment_is_not_on_the_page_of_a_partner_for_whom_other_work_counts(room):
    room.grade({"b": work(9, "|001")}).decide("002,comment,See me.,")
    [page] = [page for page in (room.out / "feedback").iterdir() if "See me" in room.page(page)]
    assert "Alpha" not in room.page(page)


def test_a_decision_is_raised_again_when_the_work_changes(room):
    room.decide("001,q1,9,Why", "001,prompt 1,0.5,Why")
    row = room.grade({"a": work(6, "|001", "|002", answers=ANSWER)}).row("001")
    assert (row["total"], row["participation"], row["held"]) == ("9", "0.5", "yes")
    assert row["flags"].count("has changed since") == 1 and "line 2" in row["flags"]
    assert room.canvas() == {"12": "6"}
    assert room.decide("001,q1,9,Looked again").row("001")["flags"] == ""


def test_a_decision_follows_its_question_when_a_rebuild_renumbers(room):
    room.decide("001,q1,9,Why", "001,prompt 1,0,Why")
    first, more = PLAN.questions
    questions = [replace(more, name="q1"), replace(first, name="q10")]
    room.outline = replanned(replace(PLAN, questions=questions, prompts={"2": PLAN.prompts["1"]}))
    grade = room._grade

    def renumbered(uploads):
        for key, result in grade(uploads):
            result.questions[0].name, result.questions[1].name = "q10", "q1"
            yield key, replace(result, answers={"2": result.answers["1"]})

    room._grade = renumbered
    row = room.grade().row("001")
    assert (row["q1"], row["q10"], row["participation"], row["flags"]) == ("0", "9", "0", "")
    assert room.outline != OUTLINE and "q10: 9" in row["decisions"]


def test_looking_settles_the_flags_that_were_there_and_no_later_one(room):
    room.grade({"b": work(7, "Twin Name|004", flags=["Odd."])})
    assert room.decide("004,fine,,Looked").row("004")["flags"] == ""
    assert room.summary.need_a_person == 0
    listed = ROSTER.replace("twin4@example.edu,A1", "twin4@example.edu,B1")
    assert room.grade(roster=listed).row("004")["flags"].startswith("Wrong section")
    assert "Odd." in room.grade({"b": work(8, "Twin Name|004", flags=["Odd."])}).row("004")["flags"]


def test_a_doubtful_match_stays_out_of_the_import_until_it_is_settled(room):
    room.grade({"b": work(7, "Twin Name"), "c": work(8, "Nickname|005")})
    assert set(room.canvas()) == {"11", "12"}
    room.decide("004,is,Twin Name,Asked them", "005,is,Nickname,Asked them")
    assert (room.canvas()["14"], room.canvas()["15"], room.summary.need_a_person) == ("7", "8", 0)
    room.decide("005,is not,Nickname,Asked them")
    assert (room.row("005")["status"], room.row("Nickname")["total"]) == ("missing", "8")


def test_a_nameless_upload_can_be_given_to_a_student_and_scored_by_hand(room):
    room.grade({"scan.pdf": PDF}).decide("004,is,scan.pdf,By email", "004,total,7.5,Read it")
    row = room.row("004")
    assert (row["status"], row["total"], row["flags"], len(room.rows)) == ("graded", "7.5", "", 4)


def test_who_a_submission_belongs_to_is_raised_again_when_it_changes(room):
    room.grade({"b": work(3)}).decide("004,is,b,By email")
    assert room.grade({"b": work(9)}).row("004")["total"] == "3"
    assert any("b has changed since staff said who" in row["flags"] for row in room.rows)


@pytest.mark.parametrize("name", ["decisions.xlsx", "maria.csv", "Decisions.csv.txt"])
def test_a_file_of_decisions_is_not_passed_over_in_silence(room, name):
    assert "is not read" not in str(room.summary)
    assert f"{name} is not read" in str(room.decide("001,q1,9,Why", file=name).summary)


@pytest.mark.parametrize("name", ["maria-decisions.csv", "Copy of Decisions (1).CSV"])
def test_any_csv_file_with_decisions_in_its_name_is_read(room, name):
    save({f"._{name}": b"\0\5", f"~${name}": b"\0\5"}, room.out)
    assert room.decide("001,q1,9,Why", file=name).row("001")["total"] == "9"


def test_the_report_quotes_no_decision(room):
    room.decide(
        "001,excused,yes,Measles",
        "002,comment,Get over the measles soon,",
        "002,extension,until the measles end,Why",
        "004,extension,measles 2,Why",
    )
    room.grade({"a": work(6, "|001", "|002")})
    assert "Measles" in room.row("001")["decisions"] and "measles" in room.row("002")["flags"]
    assert "measles" not in room.page("report.html").lower()
    assert "A decision by staff needs another look." in room.page("report.html")


def test_staff_choose_which_of_two_submissions_counts(room):
    assert "Conflict" in room.grade({"b": work(9, "|001")}).row("001")["flags"]
    row = room.decide("001,counts,a,Was not in b").row("001")
    assert (row["total"], row["flags"]) == ("5", "")


def test_the_files_of_several_staff_merge_and_disagreements_are_shown(room):
    room.decide("001,q1,9,Mine", "002,q1,8,Mine")
    room.decide("001,q1,7,Theirs", "002,q1,8.0,Theirs", file="decisions-ta.csv")
    flag = "Staff disagree on q1: 7 (decisions-ta.csv, line 2) or 9 (decisions.csv, line 2)."
    assert (room.row("001")["total"], room.row("001")["flags"]) == ("5", flag)
    assert flag in str(room.summary) and room.canvas() == {"12": "8"}


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("999,q1,9,Why", "no student has the id or email “999”"),
        ("Twin Name,q1,9,Why", "fits Twin Name (004) and Twin Name (005)"),
        ("001,q7,9,Why", "“q7” is not an item"),
        ("001,q1,90,Why", "90 is more than 10"),
        ("001,q1,nan,Why", "“nan” is not a number"),
        ("001,q1,-1,Why", "“-1” is not a number"),
        ("001,q1,9,", "the reason is empty"),
        ("004,q1,9,Why", "no graded work"),
        ("001,extension,11/05/2026,Why", "is no extension"),
        ("001,excused,maybe,Why", "neither yes nor no"),
        ("001,counts,z,Why", "“z” is not theirs"),
        ("001,is,No Such,Why", "no submission names “No Such”"),
        (",withdrawn,z,Why", "no submission is called “z”"),
    ],
)
def test_a_bad_row_is_reported_with_its_line_and_spoils_no_other(room, line, why):
    [fault] = room.decide('002,comment,"Two\nlines",', line, "002,q1,8,Why").summary.faults
    assert "decisions.csv, line 4: " in fault and why in fault
    assert (room.row("001")["total"], room.row("002")["total"]) == ("5", "8")


@pytest.mark.parametrize(
    "content",
    [
        "Student;Item;Value;Reason;Notes\r\n1;q1;7,5;Café;x\r\n;;;;\r\n".encode("utf-8-sig"),
        "student,item,value,reason\n1,q1,7.5,Café\n".encode("cp1252"),
        "student\titem\tvalue\treason\n1\tq1\t7.5\tCafé\n".encode("utf-16"),
        'Week 9\n\nreason,student,item,value\rCafé,="001",q1,7.5\r'.encode(),
        "student,item,value,reason\n001,q1,7.5,Café, with a comma".encode(),
    ],
)
def test_the_file_is_read_as_spreadsheets_save_it(room, content):
    save({"decisions.csv": content}, room.out)
    row = room.grade().row("001")
    assert (row["total"], "Café" in row["decisions"], room.summary.faults) == ("7.5", True, [])


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("001,q1,9,Why\n", "has no headings"),
        ('student,item,value,reason\n001,q1,9,"Why\n002,q1,9,Why\n', "line 2 leaves a quote open"),
    ],
)
def test_a_file_that_cannot_be_read_changes_no_grade(room, text, why):
    before = room.decide("001,q1,9,Why").page("grades.csv")
    save({"decisions.csv": text}, room.out)
    with pytest.raises(UserError, match=why):
        room.grade()
    assert room.page("grades.csv") == before

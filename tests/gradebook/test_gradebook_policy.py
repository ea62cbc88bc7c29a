"""Participation points, due dates, plans that differ by section, and homework."""

import re

import msgspec
import pytest
from classroom import PDF, PLAN, Classroom, replanned, save_zip, work

from tastelab.autograder.outline import Plan, Prompt, Question
from tastelab.autograder.results import QuestionResult, Result
from tastelab.errors import UserError
from tastelab.gradebook.counting import is_thin
from tastelab.gradebook.policy import Policy, read_policy

DUE = 'timezone = "America/Los_Angeles"\nlate_per_day = 0.1\ndue = 2026-11-03T12:00:00\n'
SENTENCE = "Fewer users rated both titles."


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def gradescope(*uploads):
    """Return an export of (time in UTC, work) pairs."""
    listed = "".join(
        f"submission_{n}:\n  :submitters: []\n  :created_at: 2026-11-{time}:00.000 Z\n"
        for n, (time, _) in enumerate(uploads)
    )
    files = {f"submission_{n}/x.ipynb": upload for n, (_, upload) in enumerate(uploads)}
    return files | {"submission_metadata.yml": listed}


def test_a_course_with_no_settings_file_has_no_policy(room):
    assert read_policy(room.course) == Policy()


def test_prompts_share_the_participation_points_and_idk_waits_for_a_person(room):
    room.policy("participation = 4").grade(
        {"a": work(5, "|1", answers={"1": SENTENCE, "2": "idk"})}
    )
    columns = "total", "max_total", "participation", "participation_points", "review"
    assert room.table(*columns) == [("7", "14", "1", "2", "yes")]
    assert room.decide("1,prompt 2,0.5,Fair").table(*columns) == [("8", "14", "1.5", "3", "")]


@pytest.mark.parametrize(
    "text", ["idk", "x", "I don't know, sorry!", "asdfghjklqwerty", "n/a", "a b c d", "No idea."]
)
def test_an_answer_that_says_nothing_is_thin(text):
    assert is_thin(text)


@pytest.mark.parametrize(
    "text", ["Nearer 1; nearer 0", "Overfitting happens", "评分越少相似度就越不可靠因此误差变大"]
)
def test_a_short_real_answer_is_not_thin(text):
    assert not is_thin(text)


@pytest.mark.parametrize(
    ("time", "more", "total"),
    [
        ("03 20:00", "", "10"),
        ("03 20:01", "", "9"),
        ("03 20:01", "grace_minutes = 5", "10"),
        ("05 20:01", "", "7"),
        ("30 20:01", "", "0"),
        ("30 20:01", "late_at_most = 0.5", "5"),
    ],
)
def test_each_started_day_costs_its_share(room, time, more, total):
    [row] = room.policy(DUE + more).grade(gradescope((time, work(10, "|1")))).rows
    assert (row["total"], row["q1"], row["late"]) == (total, "10", "" if total == "10" else "yes")
    assert "Late" not in row["flags"]


def test_each_section_may_have_its_own_due_date(room):
    room.policy("late_per_day = 0.5\n[policy.due]\nA1 = 2026-11-03T12:00:00Z\nB1 = 2026-11-09")
    room.grade(gradescope(("04 10:00", work(8, "|1")), ("04 10:00", work(8, "|2", section="B1"))))
    assert room.table("id", "total") == [("1", "4"), ("2", "8")]


@pytest.mark.parametrize(
    ("value", "total"),
    [("1 day", "8"), ("72 hours", "10"), ("2026-11-04", "9"), ("11/25/2026", "10"), ("yes", "10")],
)
def test_an_extension_moves_one_students_due_date(room, value, total):
    room.policy(DUE).grade(gradescope(("05 21:00", work(10, "|1", "|2"))))
    assert room.decide(f"1,extension,{value},Ill").table("total") == sorted([(total,), ("7",)])
    assert "Late by 3 days" in room.page(room.row("2")["feedback"])


def test_the_submission_that_is_best_after_its_penalty_counts(room):
    room.policy(DUE).grade(gradescope(("03 10:00", work(8, "|1")), ("06 21:00", work(10, "|1"))))
    assert room.table("total", "submission") == [("8", "submission_0")]


def test_a_late_mark_without_a_time_costs_one_day_and_is_flagged(room):
    [row] = room.policy(DUE).grade({"dummy_LATE_11_500_x.ipynb": work(10)}).rows
    assert (row["total"], "counts as one day" in row["flags"]) == ("9", True)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("participation = true", "policy.participation is True"),
        ("late_per_day = 10", "0.1 for 10%"),
        ("late = 0.1", "policy.late is not a setting"),
        ('due = "11/03/2026"', "write it as 2026-11-03T23:59:00"),
        ("due = 23:59:00", "policy.due is 23:59:00"),
        ("due = Nov 3", "line 4"),
        ("due = {C1 = 2026-11-03}", "policy.due.C1 names no section"),
        ('timezone = "Pacific"', "policy.timezone"),
    ],
)
def test_a_bad_policy_is_refused_before_any_grading(room, text, why):
    with pytest.raises(UserError, match=re.escape(why)):
        room.policy(text).grade({"a": work(5)})
    assert room.uploads is None


def scored(plan, points, *members, **rest):
    result = msgspec.json.decode(work(0, *members, **rest), type=Result)
    result.questions = [
        QuestionResult(q.name, n, q.points, "right" if n == q.points else "partly done", "Text.")
        for q, n in zip(plan.questions, points)
    ]
    return msgspec.json.encode(result)


HOMEWORK = Plan(
    "homework",
    [
        Question("q1", "warm_up", "Warm-up", 4, []),
        Question("q2", "first", "First", 10, [], "home"),
        Question("q3", "bonus", "Bonus", 2, [], "extra"),
    ],
    {"1": Prompt("why_not", "Why not?"), "2": Prompt("why", "Why?", when="home")},
)


def test_sections_on_different_plans_have_their_own_totals_and_share_the_report(tmp_path):
    room = Classroom(tmp_path, replanned(PLAN, HOMEWORK))
    other = scored(HOMEWORK, [4, 10, 2], "|2", section="B1", answers={"2": SENTENCE})
    room.grade({"a": work(5, "|1", answers={"1": SENTENCE}), "b": other})
    assert room.table("id", "total", "max_total", "q2") == [
        ("1", "5", "10", ""),
        ("2", "16", "14", "10"),
    ]
    report = room.page("report.html")
    assert re.search(
        r"<th>First <span[^>]*>at home for some</span></th>\s*<td><div[^>]*><b[^>]*>50%", report
    )
    assert "The same in 2 submissions" in report


def test_an_unreadable_upload_is_out_of_the_points_of_the_students_own_section(tmp_path):
    room = Classroom(tmp_path, replanned(PLAN, HOMEWORK))
    room.grade({"dummybeta_12_500_x.pdf": PDF}, "Name,SID,Section\nBeta Dummy,2,B1\n")
    assert room.decide("2,total,13,Read it").table("total", "max_total") == [("13", "14")]


def test_class_work_and_homework_merge_question_by_question(tmp_path):
    room = Classroom(tmp_path, replanned(HOMEWORK))
    room.policy(DUE + "home_due = 2026-11-10")
    in_class = scored(HOMEWORK, [3, 0, 0], "Alpha Dummy|1", "Beta Dummy|2", answers={"1": SENTENCE})
    at_home = scored(HOMEWORK, [4, 7, 0], "Alpha Dummy|1", "Gamma Dummy|3", answers={"2": SENTENCE})
    room.grade(gradescope(("03 10:00", in_class), ("09 10:00", at_home)))
    row = room.row("1")
    assert (row["q1"], row["q2"], row["total"], row["participation"]) == ("3", "7", "10", "2")
    assert (row["late"], row["superseded"], "Conflict" in row["flags"]) == ("", "", False)
    assert (room.row("2")["total"], room.row("3")["total"]) == ("3", "8.6")
    assert "◐ Partly done" in room.page(row["feedback"])
    assert "counts for Beta Dummy only" in room.page(room.row("2")["feedback"])
    assert "Gamma" not in room.page(room.row("2")["feedback"])


def test_a_download_saved_over_the_last_keeps_the_class_work_and_its_time(tmp_path):
    room = Classroom(tmp_path, replanned(HOMEWORK)).policy(DUE + "home_due = 2026-11-10")
    worksheet = (
        "Identifier,Full name,Status,Grade,Last modified (submission),Last modified (grade)\n"
        'Participant 7,Alpha Dummy,Submitted,,"{} November 2026, 10:00 AM",-\n'
    )
    for points, day in ([4, 0, 0], "Tuesday, 3"), ([0, 7, 0], "Monday, 9"):
        files = {"Alpha Dummy_7_assignsubmission_file/x.ipynb": scored(HOMEWORK, points)}
        room.grade(roster=worksheet.format(day), paths=[save_zip(files, tmp_path / "m.zip")])
    assert room.table("total", "late", "flags") == [("11", "", "")]


@pytest.mark.parametrize(("rule", "flag"), [("", "Late."), (DUE, "Late, but it is not known")])
def test_late_homework_that_earns_points_in_a_merged_row_is_flagged(tmp_path, rule, flag):
    files = {
        "dummyalpha_11_500_x.ipynb": scored(HOMEWORK, [4, 0, 0], "Alpha Dummy|1"),
        "dummyalpha_LATE_11_501_x.ipynb": scored(HOMEWORK, [0, 2, 0], "Alpha Dummy|1"),
    }
    row = Classroom(tmp_path, replanned(HOMEWORK)).policy(rule).grade(files).row("1")
    assert row["days_late"] == "1" and row["flags"].startswith(flag)


def test_an_extension_to_a_date_before_the_due_date_is_a_bad_row(room):
    room.policy(DUE).grade(gradescope(("05 10:00", work(10, "Alpha Dummy|1"))))
    [fault] = room.decide("1,extension,2026-10-05,Why").summary.faults
    assert "line 2: “2026-10-05” is before the due date, 2026-11-03 12:00" in fault
    assert room.row("1")["held"] == "yes"

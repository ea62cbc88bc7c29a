"""What goes back to Canvas and Moodle, tried on replicas of their importers."""

import io
import zipfile

import nbformat
import pytest
from classroom import ERROR, PDF, Classroom, work
from importers import CanvasReplica, MoodleReplica

from tastelab.errors import UserError

ADA, CHEN, MAX = "Ada Quillon|1001", "Chen Brandel|1002", "Max Ortiz|1015"
EXPORT = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Lab 9 (12345),Current Score
    Points Possible,,,,,5.00,20.00,(read only)
"Quillon, Ada",5001,1001,aquillon,A1,4,,80
"Brandel, Chen",5002,1002,cbrandel,A1,4,,80
"Ortiz, Max",5015,1015,mortiz,B1,,,
"""
WORKSHEET = """Identifier,"Full name","ID number",Status,Grade,"Maximum grade",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 17","Ada Quillon",1001,Submitted,,20.00,"Tuesday, 3 November 2026, 2:14 PM",-,Keep me
"Participant 18","Chen Brandel",1002,"No submission",,20.00,-,-,
"Participant 19","Max Ortiz",1015,"Submitted for grading - 2 hours late",,20.00,-,-,
"""


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


@pytest.fixture
def canvas():
    uploads = {5001: {70001: "lab.ipynb"}, 5015: {70009: "lab-1.ipynb"}}
    return CanvasReplica({5001, 5002, 5015}, {7: ("Quiz", 5), 12345: ("Lab 9", 20)}, uploads)


def imported(room, replica):
    name = "canvas.csv" if isinstance(replica, CanvasReplica) else "moodle.csv"
    return replica.import_grades(room.out / name)


def shown(content):
    notebook = nbformat.reads(content.decode(), 4)
    nbformat.validate(notebook)
    return notebook.cells[0].outputs[0].data["text/html"]


@pytest.mark.parametrize("wanted", ["Lab 9", "lab9", "12345", "Lab 9 (12345)"])
def test_an_existing_canvas_assignment_is_filled_on_its_own_scale(room, canvas, wanted):
    room.grade({"a.ipynb": work(7.5, ADA, CHEN)}, EXPORT, assignment=wanted)
    assert imported(room, canvas) == (12345, 20, {5001: 15, 5002: 15})
    assert "totals out of 10 are scaled to 20" in str(room.summary)
    room.decide("1002,excused,yes,ill")
    assert imported(room, canvas) == (12345, 20, {5001: 15, 5002: "EX"})


def test_no_other_assignment_is_overwritten_unasked(room, canvas):
    room.grade({"a.ipynb": work(7.5, ADA)}, EXPORT.replace("Quiz", "Recommender quiz"))
    assert imported(room, canvas) == (None, 10, {5001: 7.5})
    assert "--assignment: “Recommender quiz (7)”, “Lab 9 (12345)”" in str(room.summary)


def test_the_one_empty_assignment_about_recommenders_is_found(room, canvas):
    room.grade({"a.ipynb": work(7.5, ADA)}, EXPORT.replace("Lab 9", "Lab 9: Recommenders"))
    assert imported(room, canvas) == (12345, 20, {5001: 15})


def test_an_assignment_that_is_not_in_the_export_is_refused_before_grading(room):
    with pytest.raises(UserError, match=r"“Lab 8” fits 0 .* “Lab 9 \(12345\)”"):
        room.grade({"a.ipynb": work(7.5, ADA)}, EXPORT, assignment="Lab 8")
    assert room.uploads is None


def test_without_the_export_an_assignments_points_are_left_alone(room, canvas):
    room.grade({"quillonada_5001_70001_lab.ipynb": work(7.5, ADA, CHEN)}, assignment="Lab 9")
    assert imported(room, canvas) == (12345, 20, {5001: 7.5})
    assert "Chen Brandel (1002), with no Canvas id" in str(room.summary)


def test_sections_with_different_totals_share_one_scale(room, canvas):
    longer = work(10, MAX, section="B1").replace(b'"max_score":10', b'"max_score":40')
    room.grade({"a": work(5, ADA), "b": longer}, EXPORT)
    assert imported(room, canvas) == (None, 40, {5001: 20, 5015: 10})


def test_a_doubtful_match_is_named_and_stays_out_until_it_is_settled(room, canvas):
    room.grade({"quillonada_5001_70001_lab.ipynb": work(8, ADA, "Kevin Brandel|1002")}, EXPORT)
    assert imported(room, canvas)[2] == {5001: 8}
    assert "Brandel, Chen (1002), until this is settled: “Kevin Brandel" in str(room.summary)
    assert "Ortiz, Max (1015), with nothing handed in" in str(room.summary)
    room.decide("1002,is,Kevin Brandel,asked")
    assert imported(room, canvas)[2] == {5001: 8, 5002: 8}


def test_canvas_feedback_opens_under_the_name_of_the_latest_upload(room, canvas):
    files = {
        "quillonada_5001_70001_lab.ipynb": work(8, ADA, CHEN, feedback="For the pair."),
        "ortizmax_5015_70002_lab.ipynb": work(9, MAX, section="B1", feedback="Max's best."),
        "ortizmax_5015_70009_lab-1.ipynb": work(3, MAX, section="B1"),
    }
    attached = canvas.upload_feedback(room.grade(files, EXPORT).out / "canvas-feedback.zip")
    assert "For the pair." in shown(attached[5001][1])
    assert "best." in shown(attached[5015][1])
    assert "Brandel, Chen (1002), with no notebook or zip of their own" in str(room.summary)


def test_a_fault_of_ours_is_not_sent_back_as_feedback(room, canvas):
    files = {"quillonada_5001_70001_lab.ipynb": ERROR, "ortizmax_5015_70009_lab-1.ipynb": PDF}
    attached = canvas.upload_feedback(room.grade(files, EXPORT).out / "canvas-feedback.zip")
    assert list(attached) == [5015] and "It is no notebook." in shown(attached[5015][1])


def test_a_zip_is_answered_with_a_zip_and_a_pdf_is_not_answered(room, canvas):
    files = {"quillonada_5001_70001_lab.zip": work(8, ADA), "ortizmax_5015_70009_lab.pdf": PDF}
    attached = canvas.upload_feedback(room.grade(files, EXPORT).out / "canvas-feedback.zip")
    assert list(attached) == [5001]
    assert zipfile.ZipFile(io.BytesIO(attached[5001][1])).namelist() == ["feedback.html"]


@pytest.mark.parametrize("team", ["a1_1", "blueherons"])
def test_a_canvas_group_gets_a_page_with_nothing_private_on_it(room, canvas, team):
    room.grade({f"{team}_5001_70001_lab.ipynb": work(8, ADA, CHEN)}, EXPORT)
    room.decide("1001,comment,See me about this.,private")
    [(_, content)] = canvas.upload_feedback(room.out / "canvas-feedback.zip").values()
    assert "Some feedback." in shown(content) and "See me" not in shown(content)


MOODLE = {
    "Ada Quillon_17_assignsubmission_file/lab.ipynb": work(7.5, ADA, CHEN, feedback="The pair's."),
    "Max Ortiz_19_assignsubmission_file/lab.ipynb": work(12, MAX, feedback="Extra credit."),
}


def test_moodles_worksheet_gives_partners_their_grades_and_feedback(room):
    moodle = MoodleReplica({17, 18, 19}, maximum=20)
    assert imported(room.grade(MOODLE, WORKSHEET), moodle) == {17: 15, 18: 15, 19: 20}
    assert "caps Max Ortiz (1015)" in str(room.summary)
    assert "Feedback comments" not in room.page("moodle.csv")
    pages = moodle.upload_feedback(room.out / "moodle-feedback.zip")
    assert {n: "Extra credit." in page for n, page in pages.items()} == {17: 0, 18: 0, 19: 1}
    assert room.table("id", "late", "submitted")[::2] == [
        ("1001", "", "2026-11-03 14:14:00"),
        ("1015", "yes", ""),
    ]


def test_a_german_worksheet_goes_back_in_german(room):
    worksheet = (
        "ID,Vollständiger Name,Matrikelnummer,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in17,Ada Quillon,1001,,"10,00",-\n'
        'Teilnehmer/in18,Chen Brandel,1002,,"10,00",-\n'
    )
    words = "ID", "Bewertung", "Zuletzt geändert (Bewertung)", "Teilnehmer/in", ","
    room.grade({"a.ipynb": work(7.5, ADA, CHEN)}, worksheet)
    assert imported(room, MoodleReplica({17, 18}, words=words)) == {17: 7.5, 18: 7.5}


def test_without_the_worksheet_only_uploaders_are_reached(room):
    assert imported(room.grade(MOODLE), MoodleReplica({17, 18, 19}, 20)) == {17: 7.5, 19: 12}
    assert "Chen Brandel (1002), with no number in this Moodle assignment" in str(room.summary)


def test_a_teams_number_is_never_taken_for_a_students(room):
    moodle = MoodleReplica({17, 18, 19}, 20, teams={19: {17, 18}, 18: {19}})
    room.grade({"Blue Herons_19_assignsubmission_file/lab.ipynb": work(5, ADA, CHEN)})
    assert not (room.out / "moodle.csv").exists()
    assert imported(room.grade(roster=WORKSHEET), moodle) == {17: 10, 18: 10}
    assert set(moodle.upload_feedback(room.out / "moodle-feedback.zip")) == {17, 18}
    assert room.row("1001")["late"] == ""


def test_blind_marking_goes_back_by_number(room):
    room.grade({"Participant_17_assignsubmission_file/lab.ipynb": work(5, ADA, CHEN)})
    assert imported(room, MoodleReplica({17, 18})) == {17: 5}
    assert list(MoodleReplica({17, 18}).upload_feedback(room.out / "moodle-feedback.zip")) == [17]


def test_a_held_grade_takes_its_feedback_with_it(room):
    room.grade(MOODLE, WORKSHEET).decide("1015,q1,lots,a typo")
    moodle = MoodleReplica({17, 18, 19}, maximum=20)
    assert set(imported(room, moodle)) == {17, 18}
    assert set(moodle.upload_feedback(room.out / "moodle-feedback.zip")) == {17, 18}

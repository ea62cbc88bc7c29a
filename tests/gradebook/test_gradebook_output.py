import re

import pytest
from classroom import ERROR, PDF, Classroom, read_csv, save, work

from tastelab.errors import UserError
from tastelab.gradebook import GradingJob, grade_class

ROSTER = "Name,SID\nAlpha Tester,1\n"


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def test_canvas_gets_scores_and_no_line_for_a_failure(room):
    roster = "Student,ID,SIS User ID,Section\n" + "".join(f"S{n},1{n},0{n},A1\n" for n in range(5))
    uploads = work(7.25), work(0), PDF, ERROR
    room.grade({f"s{n}_1{n}_50{n}_x.ipynb": upload for n, upload in enumerate(uploads)}, roster)
    assert (room.out / "canvas.csv").read_bytes().decode().split("\r\n") == [
        "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Recommender systems activity",
        "Points Possible,,,,,10",
        "S0,10,,,A1,7.25",
        "S1,11,,,A1,0",
        "",
    ]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", "\t=1", "\r=1", "a;=1", "＝1"])
def test_no_cell_can_start_a_formula(room, name):
    room.grade({"=x.ipynb": work(5, f"{name}|1|{name}")}, "Student,ID,SIS User ID\n=S,5,2\n")
    room.grade({"s_5_500_x.ipynb": work(5)}, room.root / "class.csv")
    rows = room.rows + read_csv(room.out / "canvas.csv")
    cells = [part.strip() for row in rows for cell in row.values() for part in cell.split(";")]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@＝"))]


def test_what_students_type_is_never_markup(room):
    tag = "<img src=x>"
    texts = {"answers": {"1": tag}, "notes": [tag], "flags": [tag], "file": tag, "feedback": tag}
    room.grade({"a": work(5, tag, mistakes=["No root"], **texts)})
    for page in ("report.html", room.rows[0]["feedback"]):
        assert "<img" not in room.page(page)
        assert "&lt;img src=x&gt;" in room.page(page)


def test_feedback_explains_mistakes_and_holds_nothing_meant_for_staff(room):
    graded = work(5, "A Dummy|4711", mistakes=["No root"], notes=["A note."], flags=["Suspect."])
    room.grade({"a": graded, "b": ERROR})
    page, failed = (room.page(row["feedback"]) for row in room.rows)
    assert all(text in page for text in ("Some feedback.", "The units are wrong.", "A note."))
    assert not re.search("Suspect|4711|simulated|a secret", page + failed)


def test_every_submission_has_its_own_page(room):
    names = ["a b", "a-b", "a.b", "名", "字"]
    room.grade({name: work(n, "One Dummy|1") for n, name in enumerate(names)})
    pages = [room.page(page) for page in (room.out / "feedback").iterdir()]
    assert len(pages) == 5
    assert sum("another submission counts" in page for page in pages) == 4


def test_the_report_ranks_mistakes_by_students_whose_counted_work_has_them(room):
    files = {
        "a": work(5, "A Dummy", "B Dummy", mistakes=["Zeros counted"]),
        "b": work(5, "C Dummy", mistakes=["No root"], section="B1"),
        "c": work(5, "D Dummy", mistakes=["No root"], section="B1"),
        "d": work(10, "D Dummy", section="B1"),
    }
    report = room.grade(files).page("report.html")
    assert re.findall(r"<h3>q1 · (.*?)</h3>.*?<b>(\d+) ", report, re.DOTALL)[:2] == [
        ("Zeros counted", "2"),
        ("No root", "1"),
    ]
    assert re.findall(r">(\d+)%</b>", report)[:3] == ["25", "0", "50"]  # The class, A1, B1.
    assert "0, 0, 0, 0, 0, 3, 0, 0, 0, 1" in report


def test_the_report_opens_with_no_name_showing_and_fetches_nothing(room):
    upload = work(5, "A Dummy", mistakes=["No root"], answers={"1": "Because."})
    report = room.grade({"dummy.ipynb": upload}, ROSTER).page("report.html")
    unfolded = re.sub("<details.*?</details>", "", report, flags=re.DOTALL)
    assert "Because." in report
    assert not re.search("(?i)dummy|tester", unfolded)
    assert not re.search(r"https?:|src=|<link|<script| open\b[^ ]", report)


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("alpha thinks so (0017), says ALPHA's friend.", "▒ thinks so (▒), says ▒'s friend."),
        ("Ask Beta or will dummy at b@example.edu", "Ask ▒ or ▒ ▒ at ▒"),
        ("As 王小明 and Renée said, 4711", "As ▒ and ▒ said, ▒"),
        ("It will reach 0.4711 with 17 titles", "It will reach 0.4711 with 17 titles"),
    ],
)
def test_a_name_in_an_answer_is_hidden_until_authors_are_named(room, answer, shown):
    roster = "Name,SID\nAlpha Tester,0017\nBeta Renee,4711\nWill Dummy,3\n王小明,4\n"
    report = room.grade({"a": work(5, "|0017", answers={"1": answer})}, roster).page("report.html")
    first = re.search(r"<blockquote.*?<p>(.*?)</p>", report, re.DOTALL)[1]
    assert first.replace("▒▒▒", "▒") == shown


def test_markdown_in_an_answer_is_rendered_but_fetches_nothing(room):
    text = "It is **low**, as `rmse` shows. ![x](http://a.example/x) <b>no</b>"
    room.grade({"a": work(5, answers={"1": text})})
    for page in ("report.html", room.rows[0]["feedback"]):
        assert "<strong>low</strong>, as <code>rmse</code>" in room.page(page)
        assert not re.search("<img|<b>no", room.page(page))


def test_grades_carry_each_students_misconceptions(room):
    room.grade({"a": work(5, mistakes=["No root", "One that the outline lacks"])})
    assert room.rows[0]["misconceptions"] == "q1: No root | q1: One that the outline lacks"


def test_a_page_says_whether_it_counts_and_names_only_its_group(room):
    roster = ROSTER + "Beta Dummy,2\nGamma Sample,3\n"
    room.grade({"a": work(5, "|1", "|2"), "b": work(9, "|1", "Nickname|3")}, roster)
    shared, best = (room.page(room.row(id)["feedback"]) for id in "21")
    assert "This page counts for Beta Dummy only" in shared
    assert "This is the page that counts" in best
    assert "Nickname" in best and not re.search("Gamma|Beta", best)


def test_a_simulated_class_says_so_on_every_page(room):
    room.grade({"SIMULATED.txt": "", "a": work(5)})
    assert len(room.rows) == 1
    for page in ("report.html", room.rows[0]["feedback"]):
        assert "This class is simulated" in room.page(page).split("<h1>")[0]


def test_a_rerun_removes_our_stale_files_and_nothing_else(room):
    room.grade({"s_11_500_x.ipynb": work(5)})
    old = room.out / room.rows[0]["feedback"]
    save({"feedback/my copy.html": old.read_bytes(), ".gitignore": "mine"}, room.out)
    (room.path / "s_11_500_x.ipynb").rename(room.path / "x.ipynb")
    room.grade(fresh=True)
    assert not old.exists()
    assert not (room.out / "canvas.csv").exists()
    assert (room.out / "feedback/my copy.html").exists()
    assert room.page(".gitignore") == "mine"


def test_a_rerun_keeps_a_gradebook_that_was_edited(room):
    room.grade({"a": work(5, "|1")}).grade({"a": work(6, "|1")})
    assert not list(room.out.glob("*edited*"))
    save({"grades.csv": "my corrections"}, room.out)
    assert room.grade().table("total") == [("6",)]
    assert room.page("grades-edited-1.csv") == "my corrections"
    assert re.search("grades-edited-1.csv.*decisions.csv", str(room.summary))


def test_output_and_roster_among_the_submissions_are_not_graded(room):
    save({"class.csv": ROSTER, "a": work(5, "|1")}, room.path)
    for name in ("first", "first", "second/run", "second/run"):
        room.out = room.path / name
        assert room.grade(roster=room.path / "class.csv").table("submission") == [("a",)]
        assert room.page(".gitignore") == "*\n"


@pytest.mark.parametrize(
    ("path", "out", "roster"),
    [
        ("in", "in", None),
        ("in", "in/g", None),
        ("in", "in/g/grades", None),
        ("in", "in/g/a.ipynb", None),
        ("in", "out", "out/grades.csv"),
        ("out/feedback", "out", None),
    ],
)
def test_an_output_folder_that_would_harm_the_input_is_refused(room, path, out, roster):
    save({"in/g/a.ipynb": work(5), "out/grades.csv": ROSTER, "out/feedback/a": work(5)}, room.root)
    before = sorted(room.root.rglob("*"))
    room.path, room.out = room.root / path, room.root / out
    with pytest.raises(UserError, match="--out"):
        room.grade(roster=roster and room.root / roster)
    assert sorted(room.root.rglob("*")) == before


def test_a_bad_roster_is_refused_before_any_grading(room):
    with pytest.raises(UserError, match="--roster"):
        room.grade({"a": work(5)}, room.root / "nowhere.csv")
    assert room.uploads is None


def test_a_submission_that_the_grader_skips_is_an_error(room):
    job = GradingJob([save({"a": work(5)}, room.path)], room.course, room.out)
    summary = grade_class(job, room.outline, lambda _: [])
    assert summary.statuses["error"] == 1
    assert read_csv(room.out / "grades.csv")[0]["total"] == ""

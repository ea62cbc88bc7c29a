"""The review page's server, through Flask's test client. A real browser drives it elsewhere."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from classroom import PDF, PLAN, Classroom, read_csv, replanned, save, work

from tastelab.autograder.outline import Plan, Prompt
from tastelab.errors import UserError
from tastelab.gradebook.review.app import make_app
from tastelab.gradebook.review.desk import Desk

ROSTER = "Name,SID\nAlpha Tester,001\nBeta Dummy,002\nTwin Name,004\nTwin Name,005\n"
SAME = {"1": "Gaps weaken the similarities."}
OTHER = {"3": "Nobody rated both titles."}
TAG = "<img src=x onerror=alert(1)>"


class Tab:
    """Submits forms as a browser would: with the hidden fields of the page that it last opened."""

    def __init__(self, desk):
        self.client, self.page = make_app(desk, "secret").test_client(), ""

    def open(self, address=""):
        response = self.client.get(f"/secret/{address}")
        assert response.status_code == 200, response.text
        self.page = response.text
        return self

    def post(self, address, **fields):
        hidden = dict(re.findall(r'name="(seen|flags)" value="(.*?)"', self.page))
        return self.client.post(f"/secret/{address}", data=hidden | fields).json

    def decide(self, key, who, **fields):
        fields = {"set:first" if name == "q1" else name: value for name, value in fields.items()}
        return self.post(f"entry/decide?submission={key}", who=who, **{"reason": "Why"} | fields)

    def cards(self):
        return re.findall(r'data-id="(\w+)" data-mark="(.*?)" data-seen="(.*?)"', self.page)


@pytest.fixture
def room(tmp_path):
    files = {
        "a": work(5, "|001", answers=SAME, flags=["Odd."]),
        "b": work(6, "|002", answers={"1": " gaps  weaken the similarities."}),
        "c": work(7, "Twin Name", answers={"1": "idk"}),
    }
    return Classroom(tmp_path).grade(files, ROSTER)


@pytest.fixture
def desk(room):
    with closing(Desk(room.out, "ta", print)) as desk:
        yield desk


@pytest.fixture
def tab(desk):
    return Tab(desk)


@pytest.fixture
def grades(room, desk):
    """Give a student's row of grades.csv, once the page has written it."""

    def row(student):
        desk.publish()
        room.rows = read_csv(room.out / "grades.csv")
        return room.row(student)

    return row


@pytest.mark.parametrize(
    ("token", "headers"),
    [
        ("", {}),
        ("guess", {}),
        ("sécret", {}),
        ("secret", {"Host": "elsewhere.example"}),
        ("secret", {"Origin": "http://elsewhere.example"}),
        ("secret", {"Origin": "http://localhost:8888"}),
        ("secret", {"Origin": "null"}),
        ("secret", {"Sec-Fetch-Site": "cross-site"}),
    ],
)
def test_a_request_without_the_token_or_from_another_site_is_refused(room, tab, token, headers):
    before = room.page("decisions.csv")
    form = {"who": "001", "set:first": "9", "reason": "Why"}
    posted = tab.client.post(f"/{token}/entry/decide?submission=a", data=form, headers=headers)
    read = tab.client.get(f"/{token}/", headers=headers)
    assert (posted.status_code, read.status_code, room.page("decisions.csv")) == (403, 403, before)


def test_a_folder_with_no_class_is_refused(tmp_path):
    with pytest.raises(UserError, match="run `tastelab grade` first"):
        Desk(tmp_path, "", print)


def test_a_decision_is_saved_at_once_replaces_the_last_and_can_be_undone(room, tab, grades):
    first = tab.open("entry?submission=a").decide("a", "001", q1="8")
    second = tab.open("entry?submission=a").decide("a", "001", q1="9")
    [saved] = read_csv(room.out / "decisions.csv")
    assert [saved[name] for name in ("student", "value", "reason", "by")] == [
        "001",
        "9",
        "Why",
        "ta",
    ]
    for reply, total in [(second, "8"), (first, "5")]:
        assert tab.post("undo", undo=reply["undo"]) == {}
        assert grades("001")["total"] == total


@pytest.mark.parametrize(
    ("fields", "why"),
    [({"q1": "11"}, "q1: 11 is more than 10"), ({"q1": "9", "reason": ""}, "Give a reason")],
)
def test_a_bad_form_saves_nothing(room, tab, fields, why):
    assert why in tab.decide("a", "001", **fields)["error"]
    assert read_csv(room.out / "decisions.csv") == []


def test_settling_an_entry_leads_to_the_next(tab, grades):
    reply = tab.open("entry?submission=a").decide("a", "001", fine="yes")
    assert (reply["go"], grades("001")["flags"]) == ("/secret/entry?submission=c", "")
    assert "Is Twin Name (005)" in tab.open("entry?submission=c").page
    tab.post("entry/name?submission=c", item="is", typed="Twin Name", who="004")
    tab.open("entry?submission=c").post(
        "entry/name?submission=c", item="is", typed="Twin Name", who="5"
    )
    assert (grades("004")["status"], grades("005")["total"]) == ("missing", "7")
    assert "Nothing is left" in tab.open().page


def test_a_tab_cannot_overwrite_what_it_has_not_seen(desk, grades):
    one, two = (Tab(desk).open("entry?submission=b") for _ in range(2))
    one.decide("b", "002", q1="8")
    two.decide("b", "002", q1="9")
    assert "Staff disagree on q1: 8" in grades("002")["flags"]
    two.open("entry?submission=b").decide("b", "002", q1="9")
    assert (grades("002")["total"], grades("002")["flags"]) == ("9", "")


def test_two_servers_and_a_grade_beside_them_lose_nothing(room, desk):
    def comment(tab, name):
        for n in range(15):
            assert "undo" in tab.decide("a", "001", **{"set:comment": f"{name} {n}"})

    with closing(Desk(room.out, "", print)) as other, ThreadPoolExecutor() as pool:
        running = [pool.submit(comment, Tab(desk), "One"), pool.submit(comment, Tab(other), "Two")]
        for n in range(3):
            room.grade({f"late{n}": work(n, f"Late Comer|10{n}")}, withdraw=[f"late{n}"][:n])
        [done.result() for done in running]
        assert "Late Comer (100)" in Tab(desk).open("students").page
    assert len(read_csv(room.out / "decisions.csv")) == 32


def test_a_disagreement_is_settled_without_changing_the_other_file(room, tab, grades):
    room.decide("002,q1,9,Mine").decide(
        "002,q1,7,Theirs", "001,q1,1,Theirs", file="decisions-ta.csv"
    )
    theirs = room.page("decisions-ta.csv")
    tab.open("entry?submission=b").decide("b", "002", q1="8")
    [foreign] = re.findall(r'name="remove" value="(\w+)"', tab.open("entry?submission=a").page)
    tab.post("revise", remove=foreign)
    assert (grades("002")["total"], grades("002")["flags"], grades("001")["total"]) == (
        "8",
        "",
        "5",
    )
    assert room.page("decisions-ta.csv") == theirs


def test_saving_keeps_what_staff_typed_in_a_spreadsheet(room, tab, grades):
    save(
        {"decisions.csv": "Notes;student;item;value;reason\nmine;1;q1;7,5;Why\n;9;q9;;\n"}, room.out
    )
    tab.decide("b", "002", **{"set:comment": "=1+1;\n- a list"})
    assert grades("001")["total"] == "7.5"
    assert all(text in room.page("decisions.csv") for text in ("Notes", ";mine", "9;q9", "'=1+1"))
    assert "<p>=1+1;</p>" in room.grade().page(room.row("002")["feedback"])


def test_a_decision_on_changed_work_can_be_confirmed(room, tab, grades):
    room.decide("002,q1,9,Why").grade({"b": work(2, "|002")})
    [stale] = re.findall(r'name="confirm" value="(\w+)"', tab.open("entry?submission=b").page)
    tab.post("revise", confirm=stale)
    assert (grades("002")["total"], grades("002")["flags"]) == ("9", "")


def test_what_was_decided_on_an_unmatched_name_follows_it_to_the_student(tab, grades):
    [(card, _, _), _] = tab.open("mark?prompt=why").cards()
    tab.post("mark", prompt="why", card=card, mark="1")
    tab.post("entry/name?submission=c", item="is", typed="Twin Name", who="004")
    assert (grades("004")["participation"], grades("004")["flags"]) == ("1", "")


def test_a_submission_can_be_withdrawn_and_put_back(tab, grades):
    tab.decide("b", "002", q1="8")
    tab.post("entry/withdraw?submission=b", reason="A test upload")
    assert (grades("002")["status"], grades("002")["flags"]) == ("missing", "")
    tab.post("revise", remove=re.search(r'name="remove" value="(\w+)"', tab.open().page)[1])
    assert grades("002")["total"] == "8"


def test_identical_answers_are_marked_together_and_short_ones_come_first(tab, grades):
    _, (card, mark, _) = tab.open("mark?prompt=why").cards()
    assert (mark, tab.page.index("idk") < tab.page.index("weaken")) == ("", True)
    assert tab.post("mark", prompt="why", card=card, mark="0.5")["mark"] == "0.5"
    assert (grades("001")["participation"], grades("002")["participation"]) == ("0.5", "0.5")
    assert not re.search(
        "Alpha|Dummy|Twin|00[1245]\\b", re.sub("<style.*</style>|<[^>]*>", "", tab.page, flags=re.S)
    )


def test_what_students_type_is_shown_as_text_and_their_files_only_download(room, tab):
    texts = {"answers": {"1": f"{TAG} ![a](b)"}, "notes": [TAG], "group": TAG, "feedback": TAG}
    room.grade({TAG: work(5, TAG, flags=[TAG], **texts), "scan.pdf": PDF})
    for address in ("", "students", f"entry?submission={TAG}", "mark?prompt=why"):
        assert "<img" not in tab.open(address).page
        assert "<img" in html.unescape(tab.page)
    response = tab.client.get("/secret/file?submission=scan.pdf&n=0")
    assert (response.data, response.mimetype) == (PDF, "application/octet-stream")
    assert response.headers["Content-Disposition"].startswith("attachment")


def test_what_two_groups_share_is_shown_side_by_side_and_settled_for_both(room, tab, grades):
    text = (
        "When hardly anybody has watched both films their overlap is a coin toss, so the weights "
        "wobble wildly and our guess leans on strangers whose taste we never actually measured."
    )
    room.grade({key: work(5, f"|00{n}", answers={"2": text}) for n, key in enumerate("ab", 1)})
    pair = re.search(
        r'<div class="pair">.*?</div>\s*</div>', tab.open("entry?submission=b").page, re.S
    )
    assert pair[0].count(text) == 2 and "much the same" in grades("001")["flags"]
    tab.decide("b", "002", fine="yes")
    assert (grades("001")["flags"], grades("002")["flags"]) == ("", "")


@pytest.mark.parametrize("lines", [("{},q1,9,Mine", "{},q1,7,Theirs"), ("{},q1,99,Why",)])
def test_looking_does_not_pretend_to_settle_a_decision(room, tab, grades, lines):
    room.decide(*(line.format(student) for line in lines for student in ("001", "002")))
    reply = tab.open("entry?submission=b").decide("b", "002", fine="yes")
    assert "Nothing was saved" in reply["error"] and "press Save" in reply["error"]
    reply = tab.open("entry?submission=a").decide("a", "001", fine="yes")  # It has another flag.
    assert "still held back" in reply["said"] and "go" not in reply and "press Save" in tab.page
    assert "go" in tab.open("entry?submission=b").decide("b", "002", q1="8", fine="yes")
    assert (grades("002")["total"], grades("002")["held"]) == ("8", "")


def test_marking_says_each_plans_number_and_whose_model_answer_it_shows(tmp_path):
    plans = (
        Plan(name, PLAN.questions, {number: Prompt("why", "Why?", f"The error is {number}.")})
        for name, number in (("hour", "1"), ("full", "3"))
    )
    room = Classroom(tmp_path, replanned(*plans))
    room.grade({"a": work(5, "|1", answers=SAME), "b": work(5, "|2", section="B1", answers=OTHER)})
    with closing(Desk(room.out, "ta", print)) as desk:
        page = Tab(desk).open("mark?prompt=why").page
    assert "Prompt 3 (full) or 1 (hour)." in page
    shown = re.findall(r"(?s)From section (\w+).*?answer for section (\w+).*?error is (\d)", page)
    assert shown == [("A1", "A1", "1"), ("B1", "B1", "3")]


def test_another_sections_figures_are_shown_side_by_side(room, tab):
    result = json.loads(work(0, "|001"))
    flag = "Its table are those of section B1."
    result["questions"][0] |= {"flags": [flag], "code": "table = {1: 0.51}"}
    solution = json.dumps({"cells": [{"source": ["table = {1: 0.512}"]}]})
    save({"solutions/recommenders-B1-solution.ipynb": solution}, room.course)
    room.grade({"d": json.dumps(result)})
    pair = tab.open("entry?submission=d").page.partition('class="pair"')[2]
    assert re.findall("<pre>(.*?)</pre>", pair)[:2] == ["table = {1: 0.51}", "table = {1: 0.512}"]


@pytest.mark.parametrize(("button", "total"), [("Was in", "9"), ("Was not in", "6")])
def test_a_name_with_a_remark_is_settled_with_one_button(room, tab, grades, button, total):
    cell = "Alpha Tester\nAway: Beta Dummy"
    room.grade({"d": work(9, "Alpha Tester", "Beta Dummy", group=cell)})
    [item] = re.findall(rf'value="(\w+)">{button} the group', tab.open("entry?submission=d").page)
    tab.post("entry/name?submission=d", item=item, typed="Beta Dummy", who="002")
    assert (grades("002")["total"], grades("002")["held"]) == (total, "")
    assert [row["id"] for row in room.rows if row["name"] == "Beta Dummy"] == ["002"]

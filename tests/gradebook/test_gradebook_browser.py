"""The review page, the report and the feedback pages, in a real Chromium.

Screenshots go to the folder named by $SCREENSHOTS, if it is set.
"""

import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from classroom import OUTLINE, PDF, PLAN, Classroom, read_csv, work
from msgspec.structs import replace
from playwright.sync_api import expect

from tastelab.autograder.outline import Section
from tests.browser import assert_accessible, chromium, screenshot

pytestmark = pytest.mark.replica

ROSTER = "Name,SID\nAlpha Tester,001\nBeta Dummy,002\nTwin Name,004\nTwin Name,005\n"
SHARED = (
    "When hardly anybody has watched both films their overlap is a coin toss, so the weights "
    "wobble wildly and our guess leans on strangers whose taste we never actually measured."
)


@pytest.fixture
def page():
    with chromium() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.accept()))
        yield page
        assert errors == []


@contextmanager
def reviewing(room):
    """Run the command, and on the way out stop it with Ctrl-C and read what it wrote."""
    command = [sys.executable, "-m", "tastelab", "review", "--out", room.out, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            sockets = [one for one in psutil.net_connections() if one.pid == server.pid]
            assert {one.laddr.ip for one in sockets} == {"127.0.0.1"}
            yield address
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
    room.rows = read_csv(room.out / "grades.csv")


def test_staff_work_through_the_queue(tmp_path, page):
    script = "<script>alert(1)</script>"
    files = {
        "a.ipynb": work(5, "|001", flags=["Odd."], group=script, answers={"2": SHARED}),
        "b.ipynb": work(6, "Twin Name", "|002", answers={"2": SHARED}),
        "c.ipynb": work(2, "|001", "|005"),
        "scan.pdf": PDF,
    }
    room = Classroom(tmp_path).grade(files, ROSTER)
    with reviewing(room) as address:
        page.goto(address)
        screenshot(page, "review-queue")
        assert_accessible(page)
        page.get_by_role("link", name="a.ipynb").click()
        expect(page.get_by_text(script)).to_be_visible()
        expect(page.locator(".pair pre")).to_have_text([SHARED, SHARED])
        expect(page.get_by_role("heading", name="Also handed in: c.ipynb")).to_be_visible()

        points = page.get_by_label("q1 / 10")
        points.fill("9")
        points.press("Enter")
        expect(page.get_by_text("Give a reason")).to_be_visible()
        page.get_by_label("Reason (only staff see it)").fill("Right, but for a typo")
        points.press("Enter")
        expect(page.get_by_text("9 / 10", exact=True)).to_be_visible()
        screenshot(page, "review-entry")
        assert_accessible(page)
        page.get_by_role("button", name="Looked, it is fine").click()
        expect(page.locator("h1")).to_have_text("b.ipynb")
        page.get_by_role("button", name="Undo").click()
        expect(page.locator("h1")).to_have_text("a.ipynb")
        expect(page.get_by_role("status")).to_have_text("Undid “Saved for a.ipynb.”")
        page.get_by_role("button", name="Looked, it is fine").click()

        expect(page.locator("h1")).to_have_text("b.ipynb")
        screenshot(page, "review-who")
        assert_accessible(page)
        page.get_by_role("button", name="Is Twin Name (004)").click()
        expect(page.get_by_text("Nothing here needs a person")).to_be_visible()
        page.get_by_role("link", name="All students").click()
        assert_accessible(page)
    assert room.table("id", "total", "review") == [
        ("", "", "yes"),
        ("001", "9", ""),
        ("002", "6", ""),
        ("004", "6", ""),
        ("005", "2", ""),
    ]


def test_three_hundred_answers_take_one_key_each(tmp_path, page):
    texts = [f"Alpha thinks that **reason {n:03}** explains it." for n in range(300)]
    files = {f"{n}.ipynb": work(5, f"|{1000 + n}", answers={"1": t}) for n, t in enumerate(texts)}
    room = Classroom(tmp_path).policy("participation = 2")
    room.grade(files | {"alpha.ipynb": work(5, "Alpha Tester|1", answers={"1": texts[-1]})})
    with reviewing(room) as address:
        page.goto(address)
        page.get_by_role("link", name="1. Why?").click()
        expect(page.locator(".card:visible")).to_contain_text("The same in 2 submissions")
        assert "Alpha" not in page.content()
        screenshot(page, "review-marking")
        assert_accessible(page)
        page.keyboard.type("0u5" + "10" * 50)
        expect(page.locator("#saved")).to_have_text("All saved", timeout=60_000)
        page.goto(page.url.partition("#")[0])
        expect(page.locator(".card:visible")).to_contain_text("Answer 102 · Not marked yet")
        page.keyboard.type("1" * 199)
        expect(page.locator("#saved")).to_have_text("All saved", timeout=60_000)
        expect(page.locator("#left")).to_have_text("300 of 300 marked")
    marks = [room.row(str(1000 + n))["participation"] for n in range(300)]
    assert marks == ["1", "0"] * 50 + ["1"] * 199 + ["0.5"]
    assert room.row("1")["total"] == "5.5"


def test_the_report_fits_ten_sections_and_narrows_to_one(tmp_path, page):
    names = [f"Tue-{n}pm" for n in range(10)]
    outline = replace(OUTLINE, sections={name: Section(name, "", PLAN) for name in names})
    room = Classroom(tmp_path, outline).grade(
        {
            name: work(
                n + 1,
                f"Alpha Dummy|{n + 1}",
                section=name,
                mistakes=["No root"],
                answers={"1": f"Alpha wrote answer {n}."},
            )
            for n, name in enumerate(names)
        }
    )
    page.goto((room.out / "report.html").as_uri())
    page.set_viewport_size({"width": 700, "height": 900})  # About the width of a printed page.
    assert page.evaluate("document.documentElement.scrollWidth") == 700
    screenshot(page, "report-ten-sections")
    assert_accessible(page)

    page.get_by_label("Show").select_option("Section Tue-3pm")
    page.locator("summary:visible", has_text="1 answer").click()
    shown = page.inner_text("main")
    assert "▒▒▒ wrote answer 3." in shown and "Alpha" not in shown and "Tue-4pm ·" not in shown
    expect(page.locator("figure:visible")).to_have_count(1)
    page.get_by_label("Name the authors").check()
    assert "Alpha wrote answer 3." in page.inner_text("main")
    assert_accessible(page)

    page.goto((room.out / room.row("4")["feedback"]).as_uri())
    screenshot(page, "feedback")
    assert_accessible(page)

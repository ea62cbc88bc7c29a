"""A student's hour in JupyterLab. Screenshots go to the folder named by $SCREENSHOTS, if set."""

import json
import os
import subprocess
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tastelab.autograder.judge import Judge
from tastelab.example import solved
from tastelab.starter import init
from tests.browser import assert_accessible, chromium
from tests.support import SEED, blank, make_course, mistake, right_answer, save, solution

pytestmark = pytest.mark.replica

HOUR = f'seed = {SEED}\nplan = "hour"\n[limits]\nseconds = 5\n[sections.A1]\n'
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
Q1, Q2 = "def rmse(", "def adjusted_cosine_similarity("
OUTPUTS = ".jp-OutputArea-output"
ENDLESS = f"""{Q1}a, b):
    open("running", "w").close()
    while True:
        try:
            sum(range(1000))
        except:
            pass"""


@pytest.fixture(scope="module")
def hour(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("hour"), HOUR)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Give the address and the folder of a JupyterLab, installed as `init` tells students to."""
    folder = tmp_path_factory.mktemp("jupyterlab")
    init(folder / "course")
    env, home = folder / "env", folder / "home"
    create = ["micromamba", "create", "-qy", "-p", env, "-f", folder / "course/environment.yml"]
    subprocess.run(create, check=True)
    for name, values in SETTINGS.items():
        path = f".jupyter/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        save({path: json.dumps(values).encode()}, home)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
    log = folder / "server.log"
    with (
        log.open("w") as stream,
        subprocess.Popen(
            [env / "bin/jupyter-lab", *options, "--LabApp.extension_manager=readonly"],
            cwd=save({}, folder / "work"),
            env={"HOME": home, "PATH": f"{env}/bin:/usr/bin:/bin"},
            stderr=subprocess.PIPE,
            text=True,
        ) as process,
    ):
        url = next(line.split()[-1] for line in process.stderr if "/lab?token=" in line)
        with subprocess.Popen(["cat"], stdin=process.stderr, stdout=stream):  # Or the pipe fills.
            yield url, folder / "work"
            process.terminate()


class Student:
    """Works on one notebook with the mouse and the keyboard."""

    def __init__(self, page, url, path, shots):
        self.page, self.path, self.shots = page, path, shots
        page.goto(url.replace("/lab?", f"/lab/tree/{quote(path.name)}?reset&"))
        self.wait_until_idle()

    def wait_until_idle(self):
        expect(self.page.get_by_text("| Idle")).to_be_visible()

    def command(self, name, **args):
        self.page.evaluate("([n, a]) => { jupyterapp.commands.execute(n, a) }", [name, args])

    def cell(self, text):
        return self.page.locator(".jp-Notebook .jp-Cell", has_text=text).first

    def output(self, text):
        return self.cell(text).locator(".jp-OutputArea")

    def run(self, text, source=None):
        """Run a cell, perhaps after typing over it."""
        self.cell(text).locator(".cm-content").click()
        if source:
            self.page.keyboard.press("Control+a")
            self.page.keyboard.insert_text(source)
        self.page.keyboard.press("Control+Enter")

    def restart(self, command="notebook:restart-run-all"):
        self.command("notebook:clear-all-cell-outputs")
        self.command(command)
        self.page.get_by_role("button", name="Confirm Kernel Restart").click()

    def shoot(self, name, text):
        self.cell(text).evaluate("cell => cell.scrollIntoView()")
        self.page.wait_for_timeout(500)
        self.page.screenshot(path=self.shots / f"{name}.png")

    def save(self):
        self.page.evaluate("() => jupyterapp.commands.execute('docmanager:save').then(() => 0)")
        return self.path


@pytest.fixture
def open_notebook(server, tmp_path):
    url, work = server
    expect.set_options(timeout=90_000)
    with chromium(1024, 900) as page:

        def opened(handin, name):
            save(handin.save(name), work)
            return Student(page, url, work / name, Path(os.environ.get("SCREENSHOTS", tmp_path)))

        yield opened


def test_a_student_reads_a_diagnosis_fixes_the_answer_and_is_graded(hour, open_notebook):
    student = open_notebook(blank(hour), "my copy (1).ipynb")
    page = student.page
    student.command("notebook:run-all-cells")
    expect(student.output("lab.try_movielens")).to_contain_text("Download ml-latest-small")
    assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
    expect(page.get_by_text("def _set_up")).to_be_hidden()
    hint = page.locator(".jp-MarkdownCell details", has_text="Hint 1").first
    expect(hint.locator("p")).to_be_hidden()
    hint.locator("summary").click()
    expect(hint.locator("p")).to_be_visible()
    expect(page.locator("mjx-container").first).to_be_attached()
    assert not page.locator("mjx-merror").count()
    student.shoot("top", "Recommender systems")
    student.shoot("stub", Q2)
    too_wide = "all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.innerText)"
    for start in (Q1, Q2, "def predict_cf(", 'grader.check("q2")', "answer_1 = "):
        student.cell(start).scroll_into_view_if_needed()
        assert not student.cell(start).locator(".cm-scroller").evaluate_all(too_wide)

    check = 'grader.check("q2")'
    student.run(Q2, mistake("Centring on each title's mean"))
    student.run(check)
    expect(student.output(check)).to_contain_text("the Pearson correlation between titles")
    student.shoot("wrong", check)
    student.output(check).locator("summary").first.click()
    student.cell(check).locator(OUTPUTS).screenshot(path=student.shots / "diagnosis.png")
    for fold in student.output(check).locator("summary").all()[1:]:
        fold.click()
    student.shoot("wrong-unfolded", check)
    assert_accessible(page, OUTPUTS)

    student.run(Q2, right_answer("adjusted_cosine_similarity", "loops"))
    student.run(check)
    expect(student.output(check)).to_contain_text("q2: right")
    words = "Adding a dash, a 'quote', a \\ and 100% of ddxx: all of it stays."
    for start, text in {"group = ": "Ada Quillon, 1001", "answer_1 = ": words}.items():
        student.cell(start).locator(".cm-line").nth(-2).click()
        page.keyboard.type(f"{text}\n")
        page.keyboard.press("Shift+Enter")
    student.shoot("prompt", "Prompt 1.")
    student.restart()
    summary = student.output("grader.check_all()")
    expect(summary).to_contain_text("1 of 7 questions pass their public checks")
    expect(summary).to_contain_text("Ada Quillon (1001)")
    expect(summary).to_contain_text("Answer prompts 2 and 3")
    student.shoot("unfinished", "Restart and run everything")
    with closing(Judge(hour / "grader", [hour])) as judge:
        result = judge.grade([student.save()])
    assert result.total == 20 and result.answers == {"1": words}


def test_the_hand_in_check_follows_edits_restarts_and_stop(hour, open_notebook):
    uses_math = f"{Q1}a, b):\n    return math.sqrt(np.mean((a - b) ** 2))"
    handin = solved(hour, "A1").put(Q1, f"import math\n{uses_math}")
    student = open_notebook(handin.put("group = ", 'group = "Ada Quillon, 1001"'), "solved.ipynb")
    page, check, check_all = student.page, 'grader.check("q1")', "grader.check_all()"
    images = page.locator(f"{OUTPUTS} img[alt*='.']")
    expect(images).to_have_count(15)  # The saved outputs, which JupyterLab does not trust yet.
    student.restart()
    expect(student.output(check_all)).to_contain_text("Save, and hand in")
    expect(student.output("lab.try_movielens")).to_contain_text("Download ml-latest-small")
    expect(images).to_have_count(15)
    assert images.evaluate_all("all => all.every(image => image.naturalWidth)")
    assert_accessible(page, OUTPUTS)
    student.shoot("all-clear", "Restart and run everything")
    student.shoot("picture", "lab.show_similarities")

    student.run(Q1, uses_math)
    student.run(check_all)
    expect(student.output(check_all)).to_contain_text("Not confirmed yet")
    student.shoot("stale", "Restart and run everything")
    student.run(Q1, uses_math.replace("    ", ""))
    student.run(check)
    expect(student.output(check)).to_contain_text("q1: its cell failed")
    student.shoot("failed-cell", Q1)

    student.run(Q1, solution("rmse"))
    student.restart("kernelmenu:restart")
    page.wait_for_timeout(1000)
    student.wait_until_idle()
    student.run(check)
    expect(student.output(check)).to_contain_text("nothing is lost")
    student.cell("#@title").click()
    student.command("notebook:run-cell")
    student.run("def als(")
    student.run('grader.check("q5")')
    expect(student.output('grader.check("q5")')).to_contain_text("Nothing is lost")
    student.shoot("restarted", 'grader.check("q5")')

    student.run(Q1, ENDLESS)
    student.run(check)
    expect(student.output(check)).to_contain_text("ran too long")
    running = student.path.with_name("running")
    running.unlink()
    student.command("notebook:run-all-cells")
    while not running.exists():
        page.wait_for_timeout(50)
    student.command("notebook:interrupt-kernel")
    expect(student.output(check)).to_contain_text("You stopped this cell")
    expect(student.output(check)).not_to_contain_text("tastelab")
    student.wait_until_idle()
    expect(student.output('grader.check("q2")')).to_be_empty()
    student.shoot("stopped", check)

    student.run(Q1, solution("rmse"))
    student.run(check_all)
    expect(student.output(check_all)).to_contain_text("restart and run all")
    student.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(page.locator("body[data-jp-theme-light='false']")).to_be_attached()
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    student.shoot("dark", "Restart and run everything")
    student.command("apputils:change-theme", theme="JupyterLab Light")
    expect(page.locator("body[data-jp-theme-light='true']")).to_be_attached()


def test_the_staff_sheet_is_accessible(hour):
    with chromium(1024) as page:
        page.goto((hour / "solutions/recommenders-A1-staff.html").as_uri())
        assert page.locator("img[alt*='.']").count()
        assert_accessible(page)

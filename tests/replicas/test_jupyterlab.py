"""A student's hour in JupyterLab. Screenshots go to the folder named by $SCREENSHOTS, if set."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tastelab.starter import init
from tests.support import blank, mistake, right_answer, save

pytestmark = pytest.mark.replica

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@pytest.fixture
def address(course, tmp_path):
    init(tmp_path / "course")
    env, home = tmp_path / "env", tmp_path / "home"
    create = ["micromamba", "create", "-qy", "-p", env, "-f", tmp_path / "course/environment.yml"]
    subprocess.run(create, check=True)
    save(blank(course).save("my copy (1).ipynb") | blank(course, "B1").save(), tmp_path / "work")
    for name, values in SETTINGS.items():
        path = f".jupyter/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        save({path: json.dumps(values).encode()}, home)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
    with subprocess.Popen(
        [env / "bin/jupyter-lab", *options, "--LabApp.extension_manager=readonly"],
        cwd=tmp_path / "work",
        env={"HOME": home, "PATH": f"{env}/bin:/usr/bin:/bin"},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        url = next(line.split()[-1] for line in server.stderr if "/lab?token=" in line)
        yield url.replace("/lab?", "/lab/tree/my copy (1).ipynb?")
        server.terminate()
        server.communicate()


def test_a_student_reads_a_diagnosis_mends_the_answer_and_is_graded(address, tmp_path, grade):
    shots = Path(os.environ.get("SCREENSHOTS", tmp_path))
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1150, "height": 1100})
        page.goto(address)

        def command(name, **args):
            page.evaluate(
                "([n, a]) => jupyterapp.commands.execute(n, a).then(() => 0)", [name, args]
            )

        def cell(text):
            return page.locator(".jp-Notebook .jp-Cell", has_text=text).first

        def shoot(name, text):
            cell(text).evaluate("cell => cell.scrollIntoView()")
            page.wait_for_timeout(500)
            page.screenshot(path=shots / f"{name}.png")

        def answer_q2(source):
            cell("def adjusted_cosine_similarity(").locator(".cm-content").click()
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(source)
            page.keyboard.press("Shift+Enter")
            page.keyboard.press("Shift+Enter")

        expect(page.get_by_text("| Idle")).to_be_visible()
        command("application:toggle-left-area")
        command("notebook:run-all-cells")
        expect(page.locator(".jp-OutputArea", has_text="Download ml-latest-small")).to_be_attached()
        assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
        expect(page.get_by_text("def _set_up")).to_be_hidden()
        hint = page.locator("details", has_text="Work one user at a time")
        expect(hint.locator("p")).to_be_hidden()
        expect(page.locator("mjx-container").first).to_be_attached()
        assert not page.locator("mjx-merror").count()
        shoot("top", "Recommender systems")
        shoot("formulas", "Will Ben like")

        answer_q2(mistake("Centring on each title's mean"))
        check = cell('grader.check("q2")')
        expect(check).to_contain_text("Generosity is a property of the user")
        check.screenshot(path=shots / "diagnosis.png")
        hint.locator("summary").click()
        expect(hint.locator("p")).to_be_visible()
        command("apputils:change-theme", theme="JupyterLab Dark")
        page.wait_for_timeout(3000)
        shoot("dark", 'grader.check("q2")')

        answer_q2(right_answer("adjusted_cosine_similarity", "loops"))
        expect(check).to_contain_text("q2: right")
        command("notebook:run-all-cells")
        expect(cell("grader.check_all()")).to_contain_text("1 of 9 questions pass")
        shoot("dark-plot", "Prompt 1.")
        command("docmanager:save")
    assert grade({"a.ipynb": (tmp_path / "work/my copy (1).ipynb").read_bytes()}).total == 18

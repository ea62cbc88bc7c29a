"""How long `tastelab review` takes to answer, over HTTP, with a class of 1,000 students."""

import csv
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil

from benchmarks.measure import build
from tastelab.autograder.outline import read_outline
from tastelab.autograder.results import QuestionResult, Result
from tastelab.checks.group import Member
from tastelab.gradebook import GradingJob, grade_class

N_STUDENTS, REPEATS = 1000, 20


def a_made_up_class(course, out):
    """Grade 400 groups. Results are made up, since the page never runs the autograder.

    Every answer is different, one group in five is flagged and one in twenty has a doubtful name.
    """
    rng, outline = random.Random(0), read_outline(course / "grader")

    def words(n):
        return " ".join("".join(rng.choices("bdgklmnrstaeiou", k=7)) for _ in range(n))

    people = [Member(words(2).title(), f"{n + 1:07}") for n in range(N_STUDENTS)]
    roster, folder, results = course / "roster.csv", course / "submissions", {}
    lines = (f"{one.name},{n + 1},{one.id}\n" for n, one in enumerate(people))
    roster.write_text("Student,ID,SIS User ID\n" + "".join(lines))
    folder.mkdir()
    for n in range(400):
        section = list(outline.sections)[n % 2]
        plan, members = outline.plan_of(section), people[n::400]
        if n % 20 == 0:
            members[0] = Member("Nickname", members[0].id)
        questions = [
            QuestionResult(q.name, q.points / 2, q.points, "wrong", words(60), code=words(80))
            for q in plan.questions
        ]
        results[f"{n}.ipynb"] = Result(
            "graded",
            section=section,
            plan=plan.name,
            members=members,
            questions=questions,
            answers={number: words(30) for number in plan.prompts},
            flags=["Something is odd."] * (n % 5 == 0),
        )
        (folder / f"{n}.ipynb").write_text(str(n))
    grade_class(GradingJob([folder], course, out, roster), outline, lambda _: results.items())
    return people, outline.plan_of()


def mark_all_but_one_prompt(out, people, plan):
    with (out / "decisions.csv").open("w", newline="") as file:
        marks = (
            [one.id, f"prompt {n}", 1, "Marked."] for one in people for n in [*plan.prompts][1:]
        )
        csv.writer(file).writerows([["student", "item", "value", "reason"], *marks])


def reviewing(folder):
    course, out = folder / "course", folder / "out"
    build(course)
    people, plan = a_made_up_class(course, out)
    mark_all_but_one_prompt(out, people, plan)
    command = [sys.executable, "-m", "tastelab", "review", "--out", out, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            times = act(
                server.stdout.readline().split()[-1], psutil.Process(server.pid), people, plan
            )
        finally:
            server.terminate()
    yield f"{N_STUDENTS:,} students (goal: under 200 ms)", "Median", "Slowest", "Mean CPU"
    for action, pairs in times.items():
        wall, cpu = zip(*pairs)
        figures = statistics.median(wall), max(wall), statistics.fmean(cpu)
        yield action, *(f"{1000 * seconds:.0f} ms" for seconds in figures)


def act(address, server, people, plan):
    times, opener = defaultdict(list), build_opener(ProxyHandler({}))

    def ask(action, path, **form):
        cpu, start = sum(server.cpu_times()[:2]), time.perf_counter()
        with opener.open(address + path, urlencode(form).encode() or None) as response:
            text = response.read().decode()
        times[action].append((time.perf_counter() - start, sum(server.cpu_times()[:2]) - cpu))
        return json.loads(text) if form else text

    prompt, points = next(iter(plan.prompts.values())).key, f"set:{plan.questions[0].folder}"
    for n in range(REPEATS):
        entry, who = f"?submission={20 * n}.ipynb", people[20 * n].id
        ask("Open the queue", "")
        ask("List all students", "students")
        flags = re.search(r'name="flags" value="(.*?)"', ask("Open an entry", f"entry{entry}"))[1]
        done = ask("Set points", f"entry/decide{entry}", who=who, reason="Why", **{points: 0})
        ask("Undo", "undo", undo=done["undo"])
        ask("Looked, it is fine", f"entry/decide{entry}", who=who, fine="yes", flags=flags)
        ask(
            "Say who a name is", f"entry/name{entry}", who=who, item="is", typed=f"Nickname ({who})"
        )
        cards = re.findall(r'data-id="(\w+)"', ask("Open a prompt", f"mark?prompt={prompt}"))
        ask("Mark an answer", "mark", prompt=prompt, card=cards[n], mark=1)
    for card in cards[REPEATS : REPEATS + 5]:
        time.sleep(2.3)  # After a pause, the server is writing the grades and the pages.
        ask("Mark one while files are written", "mark", prompt=prompt, card=card, mark=1)
    return times

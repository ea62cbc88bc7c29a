"""Each function yields a table's header, then its rows."""

import datetime
import secrets
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.measure import TASTELAB, build, measure, otter_run
from tastelab.autograder.batch import Batch
from tastelab.autograder.outline import read_outline
from tastelab.example import simulate, solved
from tastelab.gradebook import GradingJob, grade_class
from tastelab.workers import n_cores
from tests.support import FUNCTIONS, STYLES, blank, right_answer, run_all, save

SIZES = {
    "200 × 60": "",
    "2,000 × 60": "n_users = 2000",
    "630 × 190": "n_users = 630\nn_titles = 190",
}
OUR_ENTRY = ["-m", "tastelab.autograder.gradescope"]
OTTER_ENTRY = ["-c", "import sys, otter.run.run_autograder as r; r.main(sys.argv[1])"]


def cell_seconds(cell):
    stamps = cell.metadata.execution
    start, end = (
        datetime.datetime.fromisoformat(stamps[key].rstrip("Z"))
        for key in ("iopub.status.busy", "iopub.status.idle")
    )
    return (end - start).total_seconds()


def entry_point(course, entry, files):
    """One run in Gradescope's layout, without its limits."""
    root = course / "autograder"
    shutil.rmtree(root, ignore_errors=True)
    shutil.unpack_archive(course / "grader/autograder.zip", root / "source")
    save({"submission_metadata.json": b"{}", "results/.keep": b""}, root)
    save(files, root / "submission")
    return measure(sys.executable, *entry, root, cwd=root / "source")


def grade(course, path, out, **options):
    return measure(TASTELAB, "grade", path, "--course", course, "--out", out, **options)


def a_class(course, size):
    return simulate(course, course / f"class{size}", size, seed=secrets.randbits(32), everyday=True)


def interfaces(folder):
    columns = []
    for number, service in enumerate(SIZES.values()):
        course = folder / f"course{number}"
        times = {
            "`--help`": measure(TASTELAB, "--help").wall,
            "`init`": measure(TASTELAB, "init", folder / f"new{number}").wall,
            "`new`": measure(TASTELAB, "new", "mine", cwd=folder / f"new{number}").wall,
            "`copy`": measure(TASTELAB, "copy", "opening", cwd=folder / f"new{number}").wall,
            "`build`, two sections": build(course, service=service).wall,
        }
        work = save({}, course / "work")
        for name, handin in {"blank": blank(course, "S0"), "solved": solved(course, "S0")}.items():
            start = time.perf_counter()
            cells = [cell for cell in run_all(handin, work).cells if cell.cell_type == "code"]
            times[f'"Run all", {name}, with kernel start'] = time.perf_counter() - start
        checks = [cell for cell in cells if cell.source.startswith("grader.check(")]
        times["The set-up cell"] = cell_seconds(cells[0])
        times["The slowest check"] = max(map(cell_seconds, checks))
        times["The slowest other cell"] = max(map(cell_seconds, cells[1:]))
        one = save(handin.save(), course / "one") / "recommenders.ipynb"
        times["`grade`, one notebook"] = grade(course, one, course / "out1").wall
        unconfined = "grade", one, "--unconfined", "--out", "out2"
        times["The same with `--unconfined`"] = measure(TASTELAB, *unconfined, cwd=course).wall
        submissions, _ = a_class(course, 100)
        times["`grade`, 100 notebooks"] = grade(course, submissions, course / "out").wall
        times["`grade` again, nothing changed"] = grade(course, submissions, course / "out").wall
        times["The Gradescope entry point"] = entry_point(course, OUR_ENTRY, handin.save()).wall
        times["`example`"] = measure(TASTELAB, "example", cwd=course).wall
        columns.append(times)
    yield "Seconds, by users × titles", *SIZES
    for name in columns[0]:
        yield name, *(f"{times[name]:.2f}" for times in columns)


def styles(folder):
    course = folder / "course"
    build(course, plan="full")
    yield "Seconds, by style of right answer", "The slowest check", "All cells"
    for style in STYLES:
        handin = solved(course, "S0").prefix(
            "#@title", "import sklearn.linear_model, sklearn.neighbors"
        )
        for function in FUNCTIONS:
            handin.put(f"def {function}(", right_answer(function, style))
        cells = [cell for cell in run_all(handin, folder).cells if cell.cell_type == "code"]
        checks = [cell_seconds(cell) for cell in cells if cell.source.startswith("grader.check(")]
        yield style, f"{max(checks):.2f}", f"{sum(map(cell_seconds, cells)):.1f}"


def building(folder):
    yield "", "Seconds", "CPU seconds"
    costs = {size: build(folder / str(size), size) for size in (2, 20)}
    for size, cost in costs.items():
        yield f"`build`, {size} sections", f"{cost.wall:.1f}", f"{cost.cpu:.1f}"
    wall, cpu = (costs[20].wall - costs[2].wall) / 18, (costs[20].cpu - costs[2].cpu) / 18
    yield "Each added section", f"{wall:.2f}", f"{cpu:.2f}"
    solution = folder / "2/solutions/recommenders-S0-solution.ipynb"
    stock = otter_run(folder / "2", solution, folder / "out")
    yield "One `otter run` of a solution", f"{stock.wall:.2f}", f"{stock.cpu:.2f}"
    yield "Ratio (goal: at most 0.5)", f"{wall / stock.wall:.2f}", f"{cpu / stock.cpu:.2f}"


def grading(folder):
    course = folder / "course"
    build(course, plan="full")
    small, _ = a_class(course, 100)
    notebooks = sorted(small.glob("*/*.ipynb"))

    def stock(notebook):
        try:
            otter_run(course, notebook, folder / notebook.parent.name, timeout=120)
        except subprocess.CalledProcessError:
            return 1
        return 0

    start = time.perf_counter()
    with ThreadPoolExecutor(n_cores()) as pool:
        failures = sum(pool.map(stock, notebooks))
    theirs, ours = time.perf_counter() - start, grade(course, small, folder / "out").wall
    yield "", "Stock Otter", "tastelab", "Ratio"
    label = f"100 submissions on {n_cores()} cores (stock Otter gave up on {failures})"
    yield label, f"{theirs:.0f} s", f"{ours:.1f} s", f"{theirs / ours:.0f} times the rate"

    files = [{notebook.name: notebook.read_bytes()} for notebook in notebooks[:30]]
    files = [
        f for f in files if "recommenders.ipynb" in f and b"added-" not in f["recommenders.ipynb"]
    ]
    theirs, ours = (
        sum(entry_point(course, entry, upload).cpu for upload in files[:8]) / 8
        for entry in (OTTER_ENTRY, OUR_ENTRY)
    )
    yield (
        "CPU of one Gradescope run, mean of 8",
        f"{theirs:.2f} s",
        f"{ours:.2f} s",
        f"{ours / theirs:.2f}",
    )

    large, roster = a_class(course, 1000)
    for size, path in ((100, small), (1000, large)):
        cost = grade(course, path, folder / f"out{size}", memory=True)
        yield (
            f"{size:,} submissions, while sampling memory",
            "",
            f"{cost.wall:.1f} s, peak {cost.peak_mb:.0f} MB",
            "",
        )

    batch, spent = Batch(course / "grader", folder / "out1000/results"), []

    outline = read_outline(course / "grader")

    def stored(uploads):
        start = time.perf_counter()
        results = list(batch.grade(uploads, n_cores()))
        spent.append(time.perf_counter() - start)
        return results

    start = time.perf_counter()
    grade_class(GradingJob([large], course, folder / "pages", roster), outline, stored)
    pages = time.perf_counter() - start - spent[0]
    yield (
        "Gradebook and pages for those 1,000",
        "",
        f"{pages:.1f} s",
        f"{pages / cost.wall:.0%} of grading",
    )

"""Stock Otter beside tastelab, on a solved notebook to which one thing has happened."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

from benchmarks.measure import build, otter_run
from benchmarks.speed import grade
from tastelab.example import solved
from tastelab.example.mishaps import MISHAPS
from tastelab.workers import n_cores
from tests.support import read_grades, save

PATIENCE = 60
FAULTS = {
    "q6 never ends": "while True: pass",
    "q6 calls sys.exit()": "__import__('sys').exit()",
    "q6 calls os._exit()": "__import__('os')._exit(0)",
    "q6 has a syntax error": "return (",
}


def mishaps(folder):
    course = folder / "course"
    build(course, plan="full")
    uploads = {name: (100, mishap(solved(course, "S0"))) for name, mishap in MISHAPS.items()}
    for name, body in FAULTS.items():
        handin = solved(course, "S0").put(
            "def genre_purity(", f"def genre_purity(*args):\n    {body}"
        )
        uploads[name] = 94, handin.save()
    paths = [
        save(files, folder / "class" / str(n)) for n, (_, files) in enumerate(uploads.values())
    ]
    grade(course, folder / "class", folder / "out")
    ours = {row["submission"]: row["total"] for row in read_grades(folder / "out")}

    def stock(path):
        # `otter run` takes one file, and unpacks a zip as Gradescope would.
        [first, *others] = path.iterdir()
        if others or first.is_dir():
            first = shutil.make_archive(folder / f"upload{path.name}", "zip", path)
        out = folder / f"stock{path.name}"
        try:
            otter_run(course, first, out, PATIENCE)
        except subprocess.TimeoutExpired:
            return f"nothing in {PATIENCE} s"
        except subprocess.CalledProcessError:
            return "crashed"
        tests = json.loads((out / "results.json").read_text())["tests"]
        return f"{sum(test.get('score', 0) for test in tests):g}"

    yield "What happened", "Due", "Stock Otter", "tastelab"
    fair = [0, 0]
    with ThreadPoolExecutor(n_cores()) as pool:
        for (name, (due, _)), path, theirs in zip(uploads.items(), paths, pool.map(stock, paths)):
            scores = theirs, f"{float(ours[path.name]):g}"
            fair = [count + (score == str(due)) for count, score in zip(fair, scores)]
            yield name, str(due), *scores
    yield "**Given what was due**", "", *(f"**{count} of {len(uploads)}**" for count in fair)

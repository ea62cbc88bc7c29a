"""Prints the tables of docs/figures.md. Each run draws new seeds."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.diagnosis import diagnosing
from benchmarks.mishaps import mishaps
from benchmarks.review import reviewing
from benchmarks.speed import building, grading, interfaces, styles

TABLES = {
    table.__name__: table
    for table in (interfaces, styles, building, grading, reviewing, diagnosing, mishaps)
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
for name in parser.parse_args().tables or TABLES:
    print(f"\n## {name}\n")
    with tempfile.TemporaryDirectory() as folder:
        for number, row in enumerate(TABLES[name](Path(folder))):
            print("|", " | ".join(row), "|", flush=True)
            if number == 0:
                print("|---" * len(row) + "|")

"""A class for the gradebook's tests. Each notebook holds the result that it is to be given."""

import csv
import zipfile

import msgspec

from tastelab.autograder.outline import FORMAT, Outline, Plan, Prompt, Question, Section
from tastelab.autograder.results import Member, QuestionResult, Result
from tastelab.gradebook import GradingJob, grade_class

PLAN = Plan(
    "test",
    [Question("q1", "first", "First", 10, []), Question("q10", "more", "Extra", 0, [], "optional")],
    {"1": Prompt("why", "Why?"), "2": Prompt("why_not", "Why not?")},
)
OUTLINE = Outline(
    FORMAT,
    "Test course",
    {"A1": Section("One", "1", PLAN), "B1": Section("Two", "2", PLAN)},
    {},
    {"No root": "The units are wrong.", "Zeros counted": "Zero means unrated."},
)
PDF = b"%PDF-1.7"
ERROR = msgspec.json.encode(Result("error", "Traceback: a secret"))


def replanned(plan, for_b1=None):
    """Return the outline with other plans for its sections."""
    sections = {"A1": Section("One", "1", plan), "B1": Section("Two", "2", for_b1 or plan)}
    return msgspec.structs.replace(OUTLINE, sections=sections)


def work(score, *members, section="A1", mistakes=(), feedback="Some feedback.", **rest):
    """A member is "name", "name|id" or "name|id|email"."""
    state = "right" if score == 10 else "wrong"
    questions = [
        QuestionResult("q1", score, 10, state, feedback, list(mistakes)),
        QuestionResult("q10", 0, 0, "not started", "Not started."),
    ]
    people = [Member(*member.split("|")) for member in members]
    return msgspec.json.encode(
        Result("graded", section=section, members=people, questions=questions, **rest)
    )


def save(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def save_zip(files, path):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Classroom:
    def __init__(self, root, outline=OUTLINE):
        self.root, self.path, self.out = root, root / "in", root / "out"
        self.course = save({"grader/outline.json": msgspec.json.encode(outline)}, root / "course")
        self.outline, self.uploads = outline, None

    def _grade(self, uploads):
        self.uploads = dict(uploads)
        for key, paths in reversed(self.uploads.items()):
            files = [file for path in paths for file in (path, *sorted(path.rglob("*")))]
            texts = (file.read_bytes() for file in files if file.is_file())
            text = next((text for text in texts if text.startswith(b"{")), None)
            unreadable = Result("unreadable", "It is no notebook.")
            yield key, msgspec.json.decode(text, type=Result) if text else unreadable

    def grade(self, files=None, roster=None, paths=None, **options):
        """`paths` default to the folder into which the files are saved."""
        save(files or {}, self.path)
        if isinstance(roster, str):
            roster = save({"class.csv": roster}, self.root) / "class.csv"
        paths = [self.path] if paths is None else paths
        job = GradingJob(paths, self.course, self.out, roster, **options)
        self.summary = grade_class(job, self.outline, self._grade)
        self.rows = read_csv(self.out / "grades.csv")
        return self

    def decide(self, *lines, file="decisions.csv"):
        """Type these rows into a decisions file, and bring the gradebook up to date."""
        save({file: "\n".join(["student,item,value,reason", *lines, ""])}, self.out)
        return self.grade(paths=[])

    def policy(self, text):
        save({"course.toml": f"[sections.A1]\n[sections.B1]\n[policy]\n{text}"}, self.course)
        return self

    def table(self, *columns):
        return sorted(tuple(row[column] for column in columns) for row in self.rows)

    def row(self, name):
        [row] = [row for row in self.rows if name in (row["name"], row["id"])]
        return row

    def canvas(self):
        return {row["ID"]: list(row.values())[-1] for row in read_csv(self.out / "canvas.csv")[1:]}

    def page(self, name):
        return (self.out / name).read_text(encoding="utf-8")

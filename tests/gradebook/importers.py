"""Replicas of the rules by which Canvas and Moodle match an upload to their students.

They follow Canvas's `GradebookImporter` and `infer_comment_context_from_filename`, and Moodle's
`importgradeslib.php` and `importziplib.php`. Neither platform itself is run.
"""

import csv
import io
import re
import zipfile
from dataclasses import dataclass, field


def _rows(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def _files(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@dataclass
class CanvasReplica:
    students: set[int]
    assignments: dict[int, tuple[str, float]] = field(default_factory=dict)  # Title and points.
    uploads: dict[int, dict[int, str]] = field(default_factory=dict)  # File names, by user and id.

    def import_grades(self, path):
        """Return the assignment's id (None if it is new), its points and the grades by user."""
        header, *rows = _rows(path)
        assert "Student" in header[0] and "ID" in header[1]
        n_columns = 5 if header[2:4] == ["SIS User ID", "SIS Login ID"] else 3
        assert "Section" in header[n_columns - 1]
        [heading] = header[n_columns:]
        numbered = re.fullmatch(r".*\s\((\d+)\)", heading)
        by_title = {title: n for n, (title, _) in self.assignments.items()}
        found = int(numbered[1]) if numbered else None
        found = found if found in self.assignments else by_title.get(heading)
        points, grades = self.assignments[found][1] if found else None, {}
        for row in rows:
            if "Points Possible" in row[0]:
                points = float(row[-1]) if row[-1] else points
            else:
                assert int(row[1]) in self.students
                grades[int(row[1])] = row[-1] if row[-1] == "EX" else float(row[-1])
        return found, points, grades

    def upload_feedback(self, path):
        """Return each user's attachment, with the name under which they download it."""
        attached = {}
        for name, content in _files(path).items():
            user, file = [int(part) for part in name.split("_") if part.isdecimal()][:2]
            assert user not in attached
            attached[user] = self.uploads[user][file], content
        return attached


@dataclass
class MoodleReplica:
    participants: set[int]
    maximum: float = 10
    teams: dict[int, set[int]] = field(default_factory=dict)
    words: tuple[str, ...] = ("Identifier", "Grade", "Last modified (grade)", "Participant ", ".")

    def import_grades(self, path):
        header, *rows = _rows(path)
        identifier, grade, _ = map(header.index, self.words[:3])  # All three are required.
        prefix, point = self.words[3:]
        grades = {}
        for row in rows:
            assert re.fullmatch(rf"\d+({re.escape(point)}\d+)?", row[grade])
            number = int(row[identifier][len(prefix) :])
            score = float(row[grade].replace(point, "."))
            if number in self.participants and score <= self.maximum:
                grades[number] = score
        return grades

    def upload_feedback(self, path):
        """Return each participant's page. Where there are teams, only teams' numbers count."""
        readers, pages = self.teams or {n: {n} for n in self.participants}, {}
        for name, content in _files(path).items():
            _, number, *plugin = name.split("/")[0].split("_", 4)
            assert plugin[:2] == ["assignsubmission", "file"]
            pages |= dict.fromkeys(readers.get(int(number), ()), content.decode())
        return pages

"""Finds the files that a build reads. A course's own file takes the place of ours."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path

from tastelab.errors import UserError

BUILT_IN = Path(__file__).parents[1] / "activity"
QUESTION_FILES = [
    "lesson.md",
    "solution.py",
    "cases.py",
    "mistakes.py",
    "show.py",
    "alternatives.py",
]
NAME = r"[A-Za-z][A-Za-z0-9_-]{0,39}"
# What editors, Python and operating systems leave in a folder.
_CLUTTER = re.compile(r"(?i)[.#~].*|.*~|.*\.(bak|orig|swp)|__pycache__|Thumbs\.db|desktop\.ini")


@dataclass(frozen=True)
class Sources:
    course: Path | None = None

    def questions(self) -> dict[str, dict[str, Path]]:
        """Return each question's files by their names."""
        found = {folder.name: _files(folder) for folder in _entries(BUILT_IN / "questions")}
        found = {name: files for name, files in found.items() if files}
        for folder in _entries(self.course / "questions") if self.course else []:
            if folder.is_file():
                raise UserError(f"{folder} would be ignored; move it into questions/NAME/")
            if not re.fullmatch(NAME, folder.name):
                raise UserError(f"{folder} needs a name of letters, digits and _; rename it")
            own = _files(folder)
            _refuse_strays(own, QUESTION_FILES)
            if folder.name not in found and "lesson.md" not in own:
                raise UserError(
                    f"{folder} is no built-in question, and has no lesson.md; add one, or name "
                    f"the folder as one of {', '.join(found)}"
                )
            found[folder.name] = found.get(folder.name, {}) | own
        return found

    def texts(self) -> dict[str, Path]:
        """Return the texts around the questions, by their file names."""
        ours = _files(BUILT_IN / "text")
        own = _files(self.course / "text") if self.course else {}
        _refuse_strays(own, list(ours))
        return ours | own

    def own_files(self) -> list[Path]:
        """Return every file of the course's that a build would read, apart from course.toml."""
        if self.course is None:
            return []
        folders = [self.course / "text", *_entries(self.course / "questions")]
        return [path for folder in folders for path in _files(folder).values()]


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it again as UTF-8") from None


def _entries(folder: Path) -> list[Path]:
    entries = sorted(folder.iterdir()) if folder.is_dir() else []
    return [entry for entry in entries if not _CLUTTER.fullmatch(entry.name)]


def _files(folder: Path) -> dict[str, Path]:
    return {entry.name: entry for entry in _entries(folder) if entry.is_file()}


def _refuse_strays(files: dict[str, Path], known: list[str]) -> None:
    """A file with a name close to one of ours was surely meant to be read."""
    for name, path in files.items():
        close = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.7)
        if close and name not in known:
            raise UserError(f"{path} would be ignored; rename it to {close[0]}, or move it away")

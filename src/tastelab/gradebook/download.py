"""Finds the submissions in whatever was given to `tastelab grade`."""

import os
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tastelab.autograder.results import Result
from tastelab.errors import UserError
from tastelab.gradebook.exports import Submission, is_export, sort_out
from tastelab.gradebook.output import LEDGER
from tastelab.gradebook.unpack import names_in, unpack

SIMULATED = "SIMULATED.txt"
MANY_NOTEBOOKS = 3
_CLUTTER = re.compile(
    r"(?i)\._.*|\.(?!.*\.ipynb$|ipynb$).*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|roster.*\.csv"
)


@dataclass
class Download:
    scratch: Callable[[], Path]  # Makes a folder that lasts until grading is over.
    upload_mb: int
    ignored: list[Path]  # Resolved paths of what may lie among the submissions and is not one.
    simulated: bool = False
    notes: list[str] = field(default_factory=list)
    _problems: dict[Path, str] = field(default_factory=dict)

    def submissions(self, path: Path) -> list[Submission]:
        if not path.exists():
            raise UserError(f"{path} does not exist; name a notebook, a folder or a zip")
        if path.is_dir():
            entries = self._unwrap(self._entries(path.resolve()))
        elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
            entries = self._unwrap(self._entries(self._unpack(path)))
        else:
            entries = [path.resolve()]
        if not (found := sort_out(entries)):
            raise UserError(f"{path} holds no submissions; name the folder or zip that does")
        damaged = {up: why for file, why in self._problems.items() for up in (file, *file.parents)}
        for submission in found:
            _inspect(submission, damaged)
        return found

    def _unpack(self, path: Path) -> Path:
        folder = self.scratch()
        self._problems |= unpack(path, folder, self.upload_mb)
        return folder

    def _entries(self, folder: Path) -> list[Path]:
        names = set(os.listdir(folder)) if os.path.isdir(folder) else set()
        names |= {
            file.relative_to(folder).parts[0] for file in self._problems if folder in file.parents
        }
        self.simulated |= SIMULATED in names
        entries = (folder / name for name in sorted(names - {SIMULATED}))
        return [entry for entry in entries if not self._is_clutter(entry)]

    def _is_clutter(self, entry: Path) -> bool:
        if _CLUTTER.fullmatch(entry.name) or entry in self.ignored:
            return True
        # A roster is known by its name too, since it may have been zipped with the submissions.
        if any(entry.name == other.name and other.is_file() for other in self.ignored):
            return True
        return os.path.isfile(entry / LEDGER) and not any(_notebooks(entry))  # Earlier grades.

    def _unwrap(self, entries: list[Path]) -> list[Path]:
        """Look inside a lone folder or zip, if it is a class and not one group's upload."""
        if len(entries) != 1 or os.path.islink(only := entries[0]):
            return entries
        if os.path.isdir(only):
            inner = self._entries(only)
            if is_export([entry.name for entry in inner]):
                return inner
            if sum(any(_notebooks(entry)) for entry in inner) > 1:
                self.notes.append(f"Each file or folder in {only.name} was taken as a submission.")
                return inner
        elif os.path.isfile(only) and any(is_export(_level(names_in(only), n)) for n in (0, 1)):
            inner = self._entries(self._unpack(only))
            return self._entries(inner[0]) if len(inner) == 1 and os.path.isdir(inner[0]) else inner
        return entries


def _level(names: list[str], depth: int) -> list[str]:
    parts = {part for name in names for part in name.split("/")[depth : depth + 1] if part}
    return [part for part in parts if not _CLUTTER.fullmatch(part)]


def _inspect(submission: Submission, damaged: dict[Path, str]) -> None:
    """Settle a submission that must not go to the grader, and flag one that may be a class."""
    reasons = [damaged[path] for path in submission.paths if path in damaged]
    if any(map(os.path.islink, submission.paths)):
        reasons.append("It is a link, and links are not followed.")
    if not submission.paths:
        reasons.append(f"{submission.platform} lists it, but the download does not hold it.")
    if reasons:
        submission.paths = []
        submission.result = Result("unreadable", f"{reasons[0]} Send the notebook itself again.")
    elif not submission.platform and any(
        islice(_notebooks(submission.paths[0]), MANY_NOTEBOOKS - 1, None)
    ):
        submission.flags.append(
            f"It holds {MANY_NOTEBOOKS} or more notebooks, and one was graded. "
            "If they are by different groups, grade it as a class of its own."
        )


def _notebooks(path: Path) -> Iterator[str]:
    """The names of the notebooks at or under a path. A zip further down counts as one."""
    if os.path.islink(path):
        return
    names = [path.name]
    if os.path.isdir(path):
        names = [f"{Path(at).name}/{name}" for at, _, files in os.walk(path) for name in files]
    elif path.suffix.lower() == ".zip" and os.path.isfile(path):
        names = names_in(path)
    for name in names:
        if re.search(r"(?i)\.(ipynb|zip)\b", name) and not re.search(r"(^|/)\.|__MACOSX", name):
            yield name

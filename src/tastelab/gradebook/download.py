"""Finds the submissions in whatever was given to `tastelab grade`."""

import os
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tastelab.autograder.results import Result
from tastelab.autograder.uploads import files_of
from tastelab.errors import UserError
from tastelab.gradebook.exports import Submission, is_export, sort_out
from tastelab.gradebook.output import LEDGER
from tastelab.gradebook.unpack import names_in, unpack, unreadable

SIMULATED = "SIMULATED.txt"
MANY_NOTEBOOKS = 3
MAX_WRAPPERS = 3  # Folders and zips around a download.
_CLUTTER = re.compile(
    r"(?i)\._.*|\.(?!.*\.ipynb$|ipynb$).*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini"
    r"|roster.*\.(csv|xlsx)"
)


@dataclass
class Download:
    scratch: Callable[[], Path]  # Makes a folder that lasts until grading is over.
    upload_mb: int
    ignored: list[Path]  # Resolved paths of what may lie among the submissions and is not one.
    simulated: bool = False
    notes: list[str] = field(default_factory=list)
    _problems: dict[Path, Result] = field(default_factory=dict)

    def submissions(self, path: Path) -> list[Submission]:
        if not path.exists():
            raise UserError(f"{path} does not exist; name a notebook, a folder or a zip")
        if path.is_dir():
            entries = self._entries(path.resolve())
        elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
            entries = self._entries(self._unpack(path))
        else:
            entries = [path.resolve()]
        if not (found := self._sort_out(entries, MAX_WRAPPERS)):
            raise UserError(f"{path} holds no submissions; name the folder or zip that does")
        failed = {up: why for file, why in self._problems.items() for up in (file, *file.parents)}
        for submission in found:
            _inspect(submission, failed)
        return found

    def _sort_out(self, entries: list[Path], wrappers: int) -> list[Submission]:
        """Sort the entries into submissions, and open any that is itself a class's download."""
        found = sort_out(entries)
        plain = [submission for submission in found if not submission.platform]
        if not wrappers or not plain:
            return found
        if len(entries) == 1:
            if _holds_export(entries[0]):
                return self._sort_out(self._inside(entries[0]), wrappers - 1)
            inner = self._entries(entries[0])
            if sum(any(_notebooks(entry)) for entry in inner) <= 1:
                return found
            self.notes.append(f"Each file or folder in {found[0].key} was taken as a submission.")
            return self._sort_out(inner, wrappers - 1)

        for wrapper in (submission for submission in plain if _holds_export(submission.paths[0])):
            try:
                inside = self._sort_out(self._inside(wrapper.paths[0]), wrappers - 1)
            except UserError as error:
                # It may be one student's upload, which must not stop the class.
                wrapper.flags.append(f"It looks like a platform's download, but {error}.")
                continue
            # A student's own file, such as lab_9_1001_x.ipynb, can look like one of Canvas's.
            if len(inside) > 1 or any(s.platform != "Canvas" or s.account[2:] for s in inside):
                found.remove(wrapper)
                taken = {submission.key for submission in found}
                for submission in inside:
                    if submission.key in taken:
                        submission.key = f"{wrapper.key}/{submission.key}"
                found += inside
        return found

    def _inside(self, wrapper: Path) -> list[Path]:
        return self._entries(wrapper if os.path.isdir(wrapper) else self._unpack(wrapper))

    def _unpack(self, path: Path) -> Path:
        folder = self.scratch()
        self._problems |= unpack(path, folder, self.upload_mb)
        return folder

    def _entries(self, folder: Path) -> list[Path]:
        names = set(_listed(folder))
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


def _listed(folder: Path) -> list[str]:
    """Return the names in a folder, or an empty list if it is a link, a file or closed to us."""
    try:
        return [] if os.path.islink(folder) else os.listdir(folder)
    except OSError:
        return []


def _holds_export(path: Path) -> bool:
    """Return whether a folder or zip holds a platform's download, perhaps in one more folder."""
    if os.path.isfile(path) and not os.path.islink(path):
        names = names_in(path)
    else:
        names = _listed(path)
        names += [f"{top}/{name}" for top in names for name in _listed(path / top)]
    top, below = _level(names, 0), _level(names, 1)
    return is_export(top) or (len(top) == 1 and is_export(below))


def _level(names: list[str], depth: int) -> list[str]:
    parts = {part for name in names for part in name.split("/")[depth : depth + 1] if part}
    return [part for part in parts if not _CLUTTER.fullmatch(part)]


def _inspect(submission: Submission, failed: dict[Path, Result]) -> None:
    """Give a result to a submission that cannot be graded, and flag one that may be a class."""
    results = [failed[path] for path in submission.paths if path in failed]
    if any(map(os.path.islink, submission.paths)):
        results.append(unreadable("It is a link, and links are not followed."))
    if not submission.paths:
        results.append(
            unreadable(f"{submission.platform} lists it, but the download does not hold it.")
        )
    if results:
        submission.paths, submission.result = [], results[0]
    elif not submission.platform and any(
        islice(_notebooks(submission.paths[0]), MANY_NOTEBOOKS - 1, None)
    ):
        submission.flags.append(
            f"It holds {MANY_NOTEBOOKS} or more notebooks, and one was graded. "
            "If they are by different groups, grade it as a class of its own."
        )


def _notebooks(path: Path) -> Iterator[str]:
    """Yield the names of the notebooks at or under a path. A zip further down counts as one."""
    if os.path.islink(path):
        return
    is_zip = path.suffix.lower() == ".zip" and os.path.isfile(path)
    for name in names_in(path) if is_zip else (name for name, _ in files_of([path])):
        if re.search(r"(?i)\.(ipynb|zip)\b", name) and not re.search(r"(^|/)\.|__MACOSX", name):
            yield name

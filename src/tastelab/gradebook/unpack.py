"""Unpacks the zip of a whole class. A bad entry costs only the submission that it is in."""

import errno
import os
import re
import zipfile
from itertools import count
from pathlib import Path

from tastelab.archive import DAMAGE, ZipEntry, vet
from tastelab.autograder.results import Result
from tastelab.autograder.uploads import MAX_FOLDER_DEPTH
from tastelab.errors import UserError

MAX_MEMBERS, MAX_GB = 100_000, 5
UNZIP = "unzip it yourself and grade the folder"
# An entry's own name or content causes these. Any other system error is this computer's fault.
_ENTRY_ERRORS = {None} | {
    getattr(errno, name)
    for name in ("EEXIST", "EILSEQ", "EINVAL", "EISDIR", "ENAMETOOLONG", "ENOTDIR")
}


def names_in(path: Path) -> list[str]:
    """Return the names of a zip's entries, or an empty list if the file is not a zip."""
    try:
        with zipfile.ZipFile(path) as archive:
            return ["/".join(entry.parts) for entry in vet(archive)]
    except DAMAGE:
        return []


def unreadable(reason: str) -> Result:
    """Return the result for an upload that cannot be passed to the grader."""
    return Result("unreadable", f"{reason} Send the notebook itself again.")


def unpack(path: Path, into: Path, upload_mb: int) -> dict[Path, Result]:
    """Unpack the zip, and return the files that were left out, each with its upload's result."""
    try:
        archive = zipfile.ZipFile(path)
    except DAMAGE as error:
        raise UserError(f"{path} cannot be opened as a zip ({error}); download it again") from None
    with archive:
        if len(archive.infolist()) > MAX_MEMBERS:
            raise UserError(f"{path} holds more than {MAX_MEMBERS:,} files; {UNZIP}")
        problems, wanted = {}, []
        for entry in vet(archive):
            if not entry.parts:
                raise UserError(
                    f"{path} {entry.problem}, {entry.name!r}; "
                    "take that out, or download the zip again"
                )
            target = into.joinpath(*map(_allowed, entry.parts[:MAX_FOLDER_DEPTH]))
            if entry.problem:
                problems[target] = unreadable(f"It {entry.problem}.")
            elif entry.info.file_size > upload_mb * 2**20:
                problems[target] = unreadable(f"It is past the limit of {upload_mb} MB, unpacked.")
            else:
                wanted.append((entry, target))
        if sum(entry.info.file_size for entry, _ in wanted) > MAX_GB * 2**30:
            raise UserError(f"{path} unpacks to more than {MAX_GB} GB; {UNZIP}")

        for entry, target in wanted:
            try:
                _write(archive, entry, target)
            except DAMAGE as error:
                problems[target] = _failure(error)
    return problems


def _write(archive: zipfile.ZipFile, entry: ZipEntry, target: Path) -> None:
    """Write one entry. A link becomes an ordinary file, and what lies too deep is left out."""
    is_folder = entry.name.endswith("/") or len(entry.parts) > MAX_FOLDER_DEPTH
    (target if is_folder else target.parent).mkdir(parents=True, exist_ok=True)
    if not is_folder:
        _unused(target).write_bytes(entry.read(archive))


def _failure(error: Exception) -> Result:
    if isinstance(error, OSError) and error.errno not in _ENTRY_ERRORS:
        return Result(
            "error",
            f"It could not be unpacked on this computer ({error.strerror}). "
            "Check the free space and any limit on the size of files, then grade again.",
        )
    return unreadable("Its copy in the class's zip is damaged, locked or misnamed.")


def _allowed(part: str) -> str:
    return re.sub(r'[<>:"|?*]|[. ]$', "_", part) if os.name == "nt" else part


def _unused(path: Path) -> Path:
    """Return a path that is free. A zip can hold two files of one name, and both must be kept."""
    if not path.exists():
        return path
    return next(p for n in count(2) if not (p := path.with_stem(f"{path.stem} ({n})")).exists())

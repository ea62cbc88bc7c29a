"""Looks through what a student uploaded, without unpacking any of it to disk."""

import io
import os
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from tastelab.archive import DAMAGE, vet

MAX_FILES = 5000
MAX_FOLDER_DEPTH = 30  # Python's own tools for folders fail on one that is nested very deep.
MAX_ZIP_DEPTH = 3
WANTED = "Upload the notebook alone, as one .ipynb file."


class Unreadable(Exception):
    """There is nothing to grade. The message gives the cause."""


def files_of(paths: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Yield every ordinary file with its name in the upload, in a fixed order.

    Links inside a folder are skipped, and so is anything more than MAX_FOLDER_DEPTH folders down.
    """
    for path in paths:
        if os.path.isfile(path):
            yield _printable(path.name), path
        for folder, folders, names in os.walk(path):
            depth = len(Path(folder).relative_to(path).parts)
            folders[:] = sorted(folders) if depth < MAX_FOLDER_DEPTH else []
            for file in (Path(folder, name) for name in sorted(names)):
                if os.path.isfile(file) and not os.path.islink(file):
                    yield _printable(file.relative_to(path).as_posix()), file


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()  # A file's name may hold bytes that are no text.


class Upload:
    def __init__(self, paths: Sequence[Path], limit_mb: int) -> None:
        self.paths, self.limit_mb = paths, limit_mb
        self._bytes = self._files = 0

    def contents(self) -> Iterator[tuple[str, bytes]]:
        """Yield the name and content of each file, including the files inside zips."""
        files = []
        for name, file in files_of(self.paths):
            self._count(file.stat().st_size)
            files.append((name, file))
        for name, file in files:
            yield from self._open(name, file.read_bytes(), depth=0)

    def _count(self, size: int) -> None:
        self._bytes += size
        self._files += 1
        if self._bytes > self.limit_mb * 2**20:
            raise Unreadable(
                f"The upload is past the limit of {self.limit_mb} MB, unpacked. "
                "Clear the notebook's outputs and save it."
            )
        if self._files > MAX_FILES:
            raise Unreadable(f"The upload holds more than {MAX_FILES} files.")

    def _open(self, name: str, content: bytes, depth: int) -> Iterator[tuple[str, bytes]]:
        if "__MACOSX" in name.split("/"):
            return
        if not content.startswith(b"PK\x03\x04") or depth == MAX_ZIP_DEPTH:
            yield name, content
            return
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
            self._bytes -= len(content)
            entries = vet(archive)
            for entry in entries:
                if entry.problem:
                    raise Unreadable(f"{name} {entry.problem}.")
                self._count(entry.info.file_size)
            for entry in entries:
                yield from self._open(f"{name}/{entry.name}", entry.read(archive), depth + 1)
        except DAMAGE:
            yield name, content  # It is damaged or locked. A good notebook beside it still counts.

"""Looks through what a student uploaded, without unpacking any of it to disk."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

MAX_FILES = 5000
MAX_ZIP_DEPTH = 3
WANTED = "Upload the notebook alone, as one .ipynb file."


class Unreadable(Exception):
    """There is nothing to grade. The message gives the cause."""


def files_of(paths: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Every ordinary file with its name in the upload, in a fixed order. Inner links are left."""
    for path in paths:
        if path.is_file():
            yield _printable(path.name), path
        for folder, folders, names in os.walk(path):
            folders.sort()
            for file in (Path(folder, name) for name in sorted(names)):
                if file.is_file() and not file.is_symlink():
                    yield _printable(file.relative_to(path).as_posix()), file


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()  # A file's name may hold bytes that are no text.


class Upload:
    def __init__(self, paths: Sequence[Path], limit_mb: int) -> None:
        self.paths, self.limit_mb = paths, limit_mb
        self._bytes = self._files = 0

    def contents(self) -> Iterator[tuple[str, bytes]]:
        """Each file's name and content, those within zips included."""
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
            for member in archive.infolist():
                inner = PureWindowsPath(member.filename)  # It splits at either kind of slash.
                if inner.anchor or ".." in inner.parts:
                    raise Unreadable(f"{name} holds a path that leads outside its folder.")
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise Unreadable(f"{name} is compressed by an unusual method.")
                self._count(member.file_size)
            for member in archive.infolist():
                # Reading a stated number of bytes holds even if the zip lies about its sizes.
                inside = archive.open(member).read(member.file_size)
                yield from self._open(f"{name}/{member.filename}", inside, depth + 1)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError):
            yield name, content  # Damaged or locked. A good notebook beside it still counts.

"""Writes zips that are the same on every run, and vets the zips that other people made."""

import hashlib
import io
import re
import struct
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

DATE = (2020, 1, 1, 0, 0, 0)
# What `zipfile` raises for a zip that is damaged or locked with a password.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)
ESCAPES = "holds a path that leads outside its folder"


@dataclass(frozen=True)
class ZipEntry:
    """A file or folder in someone else's zip."""

    info: zipfile.ZipInfo
    name: str
    parts: list[str]  # Its path, up to the first step that would leave its folder.
    problem: str  # Why it must not be unpacked, as words that follow "It". Empty if it may be.

    def read(self, archive: zipfile.ZipFile) -> bytes:
        """Return at most as many bytes as the zip declares, even if it lies about its sizes."""
        with archive.open(self.info) as source:
            return source.read(self.info.file_size)


def vet(archive: zipfile.ZipFile) -> list[ZipEntry]:
    """List what a zip holds, with the reason for any entry that is unsafe to unpack."""
    entries = []
    for info in archive.infolist():
        name = _name(info)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        inside = [] if re.match("/|[A-Za-z]:/", name) else [*takewhile("..".__ne__, parts)]
        problem = ""
        if inside != parts:
            problem = ESCAPES
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            problem = "is compressed by an unusual method"  # Python cannot bound their output.
        if parts:
            entries.append(ZipEntry(info, name, inside, problem))
    return entries


def _name(info: zipfile.ZipInfo) -> str:
    name = info.filename.replace("\\", "/")
    if info.flag_bits & 0x800:
        return name
    # macOS writes UTF-8 without saying so. Other bytes are spelled out, so that names stay apart.
    return name.encode("cp437", "replace").decode("utf-8", "backslashreplace").replace("\\x", "%")


def pack(files: Mapping[str, str | bytes]) -> bytes:
    """Return a zip of these files, which depends on nothing but their names and contents."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for name, text in sorted(files.items()):
            content = text.encode() if isinstance(text, str) else text
            entry = zipfile.ZipInfo(name, date_time=DATE)
            entry.create_system = 3  # Unix, so that the permissions count.
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            opened.writestr(entry, content, zipfile.ZIP_DEFLATED)
        opened.comment = _seal(opened)
    return archive.getvalue()


def is_untouched(path: Path) -> bool:
    """Return whether this zip is still as `pack` made it."""
    try:
        with zipfile.ZipFile(path) as opened:
            return opened.comment == _seal(opened)
    except zipfile.BadZipFile:
        return False


def _seal(archive: zipfile.ZipFile) -> bytes:
    listing = [(entry.filename, entry.CRC) for entry in archive.infolist()]
    return hashlib.sha256(ascii(listing).encode()).hexdigest()[:16].encode()


def package_sources(package: str, under: str) -> dict[str, str]:
    """Return the modules of one of our sub-packages, by their path in an archive."""
    modules = (Path(__file__).parent / package).glob("*.py")
    return {f"{under}/{module.name}": module.read_text(encoding="utf-8") for module in modules}

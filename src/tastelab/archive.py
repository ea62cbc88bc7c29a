"""Zip files that are the same, byte for byte, on every build."""

import hashlib
import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

DATE = (2020, 1, 1, 0, 0, 0)


def pack(files: Mapping[str, str]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for name, text in sorted(files.items()):
            entry = zipfile.ZipInfo(name, date_time=DATE)
            entry.create_system = 3  # Unix, so that the permissions count.
            entry.external_attr = (0o100755 if text.startswith("#!") else 0o100644) << 16
            opened.writestr(entry, text, zipfile.ZIP_DEFLATED)
        opened.comment = _seal(opened)
    return archive.getvalue()


def is_untouched(path: Path) -> bool:
    """Whether this zip is as `pack` made it."""
    try:
        with zipfile.ZipFile(path) as opened:
            return opened.comment == _seal(opened)
    except zipfile.BadZipFile:
        return False


def _seal(archive: zipfile.ZipFile) -> bytes:
    listing = [(entry.filename, entry.CRC) for entry in archive.infolist()]
    return hashlib.sha256(ascii(listing).encode()).hexdigest()[:16].encode()


def package_sources(package: str, under: str) -> dict[str, str]:
    """The modules of one of our sub-packages, by their path in an archive."""
    modules = (Path(__file__).parent / package).glob("*.py")
    return {f"{under}/{module.name}": module.read_text(encoding="utf-8") for module in modules}

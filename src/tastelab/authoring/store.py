"""Moves a finished build into the course. It replaces only built files that nobody edited."""

import base64
import contextlib
import io
import json
import re
import zipfile
from pathlib import Path

from tastelab.archive import is_untouched
from tastelab.errors import UserError
from tastelab.files import Ledger, digest_of

MANIFEST = ".tastelab-manifest.json"
ZIP = ".zip"  # Zips are not committed, so each carries a seal in place of a digest.
FOLDERS = ("notebooks/", "solutions/", "synthetic/", "grader/")
SOLUTION, STAFF_SHEET = "-solution.ipynb", "-staff.html"
_PICTURE = re.compile(rb"iVBORw0KGgo[A-Za-z0-9+/=]*")  # A PNG file in base64.
_PACKED = re.compile(rb"UEsDB[A-Za-z0-9+/=]*")  # A zip file in base64.


def install(stage: Path, folder: Path, force: bool) -> list[str]:
    """Move in the files that really differ, remove those no longer built, and return both."""
    ledger, built = Ledger(folder / MANIFEST), _names(stage)
    changes = _changes(stage, folder, ledger)
    if force:
        changes = sorted({*changes, *(name for name in built if _is_edited(name, ledger))})
    elif edited := [name for name in changes if _is_edited(name, ledger)]:
        more = f" (and {len(edited) - 1} more: {', '.join(edited[1:4])})" if edited[1:] else ""
        ours = edited[0] in ledger.digests
        what = "was edited after it was built" if ours else "was not written by tastelab"
        raise UserError(
            f"{edited[0]} {what}{more}; move it elsewhere to keep it, "
            "or pass --force to overwrite it"
        )

    old, new = ledger.digests, {}
    for name in built:
        digests = [digest_of((stage / name).read_bytes())]
        if name not in changes and digests != [present := digest_of((folder / name).read_bytes())]:
            # The file stays as it is, and it is ours only if it was before.
            digests = [present] if present in old.get(name, []) else old.get(name, digests)
        new[name] = [] if name.endswith(ZIP) else digests

    ledger.expect(new)
    undo: list[tuple[Path, Path]] = []
    try:
        for number, name in enumerate(changes):
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            for source, destination in [(target, stage / f"old-{number}"), (stage / name, target)]:
                if source.is_file():
                    undo.append((destination, source))
                    source.replace(destination)
        ledger.record(new)
    except BaseException:
        for source, destination in reversed(undo):
            with contextlib.suppress(FileNotFoundError):
                source.replace(destination)
        ledger.record(old)
        raise
    for name in set(changes) - set(built):
        with contextlib.suppress(OSError):
            (folder / name).parent.rmdir()
    return changes


def differences(stage: Path, folder: Path) -> list[str]:
    """Return the files that `install` would change. A fresh clone may lack the zips."""
    changes = _changes(stage, folder, Ledger(folder / MANIFEST))
    return [name for name in changes if not name.endswith(ZIP) or (folder / name).exists()]


def strays(stage: Path, folder: Path, under: str) -> list[Path]:
    """Return the files that will still be there after the build, although it did not write them."""
    built = {*_names(stage), *Ledger(folder / MANIFEST).digests}
    return [folder / name for name in _names(folder, under) if name not in built]


def _changes(stage: Path, folder: Path, ledger: Ledger) -> list[str]:
    names = {*_names(stage), *(name for name in ledger.digests if name.startswith(FOLDERS))}
    changes = {name for name in names if _differ(stage / name, folder / name)}
    # A staff sheet shows its solution's pictures, so they are redrawn together.
    sheets = {name.replace(SOLUTION, STAFF_SHEET) for name in changes} & names
    changes |= {name for name in sheets if _content(stage / name) != _content(folder / name)}
    return sorted(changes)


def _is_edited(name: str, ledger: Ledger) -> bool:
    path = ledger.path.parent / name
    return ledger.is_edited(name) and not (name.endswith(ZIP) and is_untouched(path))


def _names(folder: Path, under: str = "") -> list[str]:
    files = (path for path in (folder / under).rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _differ(one: Path, other: Path) -> bool:
    first, second = _content(one), _content(other)
    if first is None or second is None or first == second:
        return first != second
    try:
        return _essence(one.name, first) != _essence(one.name, second)
    except (ValueError, LookupError, TypeError, zipfile.BadZipFile):
        return True  # The course's copy is damaged.


def _essence(name: str, content: bytes) -> bytes:
    """Return the content without what depends on the versions of libraries.

    That is how a zip is compressed, how a picture is drawn, and a solution's outputs. The code and
    data that give those outputs are in the solution's cells, so a real change still shows.
    """
    if name.endswith(ZIP):
        return _listing(content)
    if name.endswith(SOLUTION):
        cells = json.loads(content)["cells"]
        content = json.dumps([cell["source"] for cell in cells]).encode()
    return _PACKED.sub(_unpacked, _PICTURE.sub(b"", content)).replace(b"\r\n", b"\n")


def _unpacked(found: re.Match[bytes]) -> bytes:
    try:
        return _listing(base64.b64decode(found[0]))
    except (ValueError, zipfile.BadZipFile):
        return found[0]  # It only begins like a zip.


def _listing(archive: bytes) -> bytes:
    members = zipfile.ZipFile(io.BytesIO(archive)).infolist()
    return ascii([(member.filename, member.CRC) for member in members]).encode()

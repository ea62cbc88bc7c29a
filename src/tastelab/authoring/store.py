"""Moves a finished build into the course. It replaces only built files that nobody edited."""

import contextlib
import hashlib
import json
import re
from pathlib import Path

import msgspec

from tastelab.archive import is_untouched
from tastelab.errors import UserError

MANIFEST = ".tastelab-manifest.json"
ZIP = "grader/autograder.zip"
_OURS = re.compile(r"(notebooks|solutions|synthetic|grader)(/[\w-][\w.-]*)+")
Manifest = dict[str, list[str]]  # The digests that each built file may have.


def install(stage: Path, folder: Path, force: bool) -> list[str]:
    old, new = _read_manifest(folder), {name: [_digest(stage / name)] for name in _names(stage)}
    current = {name: _digest(folder / name) for name in sorted(old | new)}
    changes = [name for name, digest in current.items() if [digest] != new.get(name, [""])]
    edited = [name for name in changes if current[name] not in ["", *old.get(name, [])]]
    if ZIP in edited and is_untouched(folder / ZIP):
        edited.remove(ZIP)  # It is not committed, so after a pull it is older than the manifest.
    if edited and not force:
        more = f" (and {len(edited) - 1} more: {', '.join(edited[1:4])})" if edited[1:] else ""
        what = (
            "was edited after it was built" if edited[0] in old else "was not written by tastelab"
        )
        raise UserError(
            f"{edited[0]} {what}{more}; move it elsewhere to keep it, or pass --force to lose it"
        )

    # If the machine stops half-way, this lets the next build know both versions for its own.
    _write_manifest(stage, folder, {n: old.get(n, []) + new.get(n, []) for n in current})
    undo: list[tuple[Path, Path]] = []
    try:
        for number, name in enumerate(changes):
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            for source, destination in [(target, stage / f"old-{number}"), (stage / name, target)]:
                if source.is_file():
                    undo.append((destination, source))
                    source.replace(destination)
        _write_manifest(stage, folder, new)
    except BaseException:
        for source, destination in reversed(undo):
            with contextlib.suppress(FileNotFoundError):
                source.replace(destination)
        _write_manifest(stage, folder, old)
        raise
    for name in old.keys() - new.keys():
        with contextlib.suppress(OSError):
            (folder / name).parent.rmdir()
    return changes


def differences(stage: Path, folder: Path) -> list[str]:
    names = sorted({*_names(stage), *_read_manifest(folder)} - {ZIP})
    return [name for name in names if _essence(stage / name) != _essence(folder / name)]


def strays(stage: Path, folder: Path, under: str) -> list[Path]:
    """Files that will still be there after the build, although it did not write them."""
    built = {*_names(stage), *_read_manifest(folder)}
    return [folder / name for name in _names(folder, under) if name not in built]


def _names(folder: Path, under: str = "") -> list[str]:
    files = (path for path in (folder / under).rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)


def _content(path: Path) -> bytes:
    """Git may have changed the line endings, which is no edit."""
    return path.read_bytes().replace(b"\r\n", b"\n")


def _digest(path: Path) -> str:
    if path.is_dir():
        raise UserError(f"{path} is a folder, where a built file belongs; move it elsewhere")
    return hashlib.sha256(_content(path)).hexdigest()[:16] if path.exists() else ""


def _essence(path: Path) -> object:
    """Pictures differ between versions of matplotlib."""
    if not path.is_file():
        return None
    if path.name.endswith("-solution.ipynb"):
        return [cell["source"] for cell in json.loads(path.read_bytes())["cells"]]
    return re.sub(rb"data:image/png;base64,[^\"]*", b"", _content(path))


def _read_manifest(folder: Path) -> Manifest:
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except (FileNotFoundError, msgspec.DecodeError):
        return {}  # Then no file counts as ours, which is the safe side.
    return {name: digests for name, digests in manifest.items() if _OURS.fullmatch(name)}


def _write_manifest(stage: Path, folder: Path, manifest: Manifest) -> None:
    lines = (f" {json.dumps(name)}: {json.dumps(digests)}" for name, digests in manifest.items())
    (stage / MANIFEST).write_bytes(("{\n" + ",\n".join(lines) + "\n}\n").encode())
    (stage / MANIFEST).replace(folder / MANIFEST)

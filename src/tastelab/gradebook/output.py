"""Writes the output folder without losing anything that someone else put or changed there."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from tastelab.errors import UserError

GRADES, CANVAS, REPORT, FEEDBACK = "grades.csv", "canvas.csv", "report.html", "feedback"
RESULTS = "results"  # The grader's store.
LEDGER = ".tastelab-written"  # A digest of each file's name and content, as we wrote it.


def check_places(path: Path, course: Path, out: Path, roster: Path | None) -> None:
    """Refuse an output folder that would overwrite, or hide, any of the input."""
    elsewhere = "choose another folder with --out"
    source, folder = path.resolve(), out.resolve()
    if source == course.resolve():
        raise UserError(f"{path} is the course itself; name the folder that holds the submissions")
    if folder.is_relative_to(course.resolve() / "notebooks"):
        raise UserError(f"{out} is published to students, and grades are private; {elsewhere}")
    if source.is_file() and source.suffix.lower() in (".csv", ".xlsx"):
        raise UserError(f"{path} is a table; name the submissions, and give a roster with --roster")
    if any(place.is_file() for place in (folder, *folder.parents, folder / FEEDBACK)):
        raise UserError(f"a file is in the way of the folder {out / FEEDBACK}; {elsewhere}")
    ours = [folder / name for name in (GRADES, CANVAS, REPORT, FEEDBACK, RESULTS)]
    for given in filter(None, (path, roster)):
        if given.resolve() == folder or any(map(given.resolve().is_relative_to, ours)):
            raise UserError(f"writing to {out} could overwrite {given}; {elsewhere}")
    if source in folder.parents:
        top = source / folder.relative_to(source).parts[0]
        files, used = filter(Path.is_file, top.rglob("*")), (folder / LEDGER).exists()
        if not all(used and folder in file.parents for file in files):
            raise UserError(f"writing to {out} would hide the submission {top.name}; {elsewhere}")


def prepare(out: Path) -> Path:
    """Make the folder, and keep it out of git before anything private is in it."""
    out.mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(out / ".gitignore"):
        _write(out / ".gitignore", b"*\n")
    (out / LEDGER).touch()
    return out


def publish(out: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Write the files, and remove those of an earlier run.

    A file that is in the way and is not as we left it is renamed. Returns the new names.
    """
    (out / FEEDBACK).mkdir(exist_ok=True)
    before = set((out / LEDGER).read_text(encoding="ascii", errors="replace").split())
    now = {_digest(name, content) for name, content in files.items()}
    _record(out, before | now)  # So that a run which is cut short still knows its own files.
    kept = []
    for name, content in files.items():
        path = out / name
        if path.is_file():
            if (present := path.read_bytes()) == content:
                continue
            if _digest(name, present) not in before:
                names = (path.with_stem(f"{path.stem}-edited-{n}") for n in count(1))
                kept.append(path.rename(next(new for new in names if not new.exists())))
        _write(path, content)
    for name in {CANVAS, *(f"{FEEDBACK}/{n}" for n in os.listdir(out / FEEDBACK))} - set(files):
        if (path := out / name).is_file() and _digest(name, path.read_bytes()) in before:
            path.unlink()
    _record(out, now)
    return kept


def _digest(name: str, content: bytes) -> str:
    return hashlib.sha256(ascii(name).encode() + content).hexdigest()[:24]


def _record(out: Path, digests: Iterable[str]) -> None:
    _write(out / LEDGER, "".join(f"{digest}\n" for digest in sorted(digests)).encode())


def _write(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise UserError(
            f"cannot write {path} ({error.strerror}); close it if it is open, "
            "check the free space and run the same command again"
        ) from None
    finally:
        draft.unlink(missing_ok=True)

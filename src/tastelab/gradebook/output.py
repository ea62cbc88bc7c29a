"""Writes the output folder without losing anything that someone else put or changed there."""

import hashlib
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from tastelab.errors import UserError
from tastelab.files import Ledger, digest_of, write_atomically
from tastelab.gradebook import handback

GRADES, CANVAS, REPORT, FEEDBACK = "grades.csv", "canvas.csv", "report.html", "feedback"
DECISIONS = "decisions.csv"
RESULTS = "results"  # The autograder's store.
KEPT = ".gradebook"  # The class as it is kept from one run to the next.
LEDGER = ".tastelab-written"
UNPACKED = ".unpacked-"  # How the name of a scratch folder starts.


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
    names = (
        GRADES,
        *handback.FILES,
        REPORT,
        FEEDBACK,
        RESULTS,
        KEPT,
        *Ledger(folder / LEDGER).digests,
    )
    ours = {folder / name for name in names}
    for given in filter(None, (path, roster)):
        if given.resolve() == folder or ours & {given.resolve(), *given.resolve().parents}:
            raise UserError(f"writing to {out} could overwrite {given}; {elsewhere}")
    if source in folder.parents:
        top = source / folder.relative_to(source).parts[0]
        files, used = filter(Path.is_file, top.rglob("*")), (folder / LEDGER).exists()
        if not all(used and folder in file.parents for file in files):
            raise UserError(f"writing to {out} would hide the submission {top.name}; {elsewhere}")


def prepare(out: Path) -> Path:
    """Make the folder, and keep it out of git before anything private is in it."""
    (out / KEPT).mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(out / ".gitignore"):
        write_atomically(out / ".gitignore", b"*\n")
    (out / LEDGER).touch()
    return out


@contextmanager
def lock(out: Path, purpose: str, seconds: float = 60) -> Iterator[None]:
    """Wait until nobody else does this in the folder. A lock ends with its process."""
    try:
        with FileLock(out / KEPT / f"{purpose}.lock").acquire(seconds, poll_interval=0.01):
            yield
    except Timeout:
        raise UserError(
            f"another tastelab is {purpose} in {out}; let it finish, then try again"
        ) from None


def remove_scratch(out: Path) -> None:
    """Remove what a run that was killed left behind. Hold the lock for grading."""
    for folder in out.glob(f"{UNPACKED}*"):
        shutil.rmtree(folder, ignore_errors=True)


def publish(out: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Write the files, and remove those of an earlier run.

    A file that is in the way and is not as we left it is renamed. Returns the new names.
    """
    (out / FEEDBACK).mkdir(exist_ok=True)
    ledger, new = _ledger(out), {name: [digest_of(content)] for name, content in files.items()}
    ledger.expect(new)
    kept = []
    for name, content in files.items():
        path = out / name
        if path.is_file() and path.read_bytes() == content:
            continue
        if ledger.is_edited(name):
            names = (path.with_stem(f"{path.stem}-edited-{n}") for n in count(1))
            kept.append(path.rename(next(free for free in names if not free.exists())))
        write_atomically(path, content)
    for name in ledger.digests.keys() - files.keys():
        if (out / name).is_file() and not ledger.is_edited(name):
            (out / name).unlink()
    ledger.record(new)
    return kept


def _ledger(out: Path) -> Ledger:
    """Return the folder's ledger. Release 0.1.0 listed a digest of each name and content."""
    ledger = Ledger(out / LEDGER)
    if not ledger.digests and (listed := set(ledger.path.read_bytes().split())):
        pages = (f"{FEEDBACK}/{name}" for name in os.listdir(out / FEEDBACK))
        for name in (GRADES, CANVAS, REPORT, *pages):
            content = (out / name).read_bytes() if (out / name).is_file() else b""
            if hashlib.sha256(ascii(name).encode() + content).hexdigest()[:24].encode() in listed:
                ledger.digests[name] = [digest_of(content)]
    return ledger

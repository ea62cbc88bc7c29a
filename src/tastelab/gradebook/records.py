"""Keeps the class in the output folder, so that a later run adds to it and can regrade it."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from tastelab.autograder.outline import Outline
from tastelab.autograder.uploads import MAX_FILES, files_of
from tastelab.errors import UserError
from tastelab.files import write_atomically
from tastelab.gradebook.copying import Shared
from tastelab.gradebook.decisions import stamp
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.output import KEPT
from tastelab.gradebook.policy import Policy
from tastelab.gradebook.roster import Roster

FORMAT = 1
RECORDS, COPIES = f"{KEPT}/class.json", f"{KEPT}/copies"


@dataclass(eq=False)
class Kept:
    """A submission, with where it came from and a copy of its files."""

    submission: Submission
    name: str  # Its name in the download. Its key differs if another submission had that name.
    source: str = ""  # The path that it was last read from. Release 0.1.0 did not record one.
    files: dict[str, str] = field(default_factory=dict)  # The digest of each, by relative path.
    simulated: bool = False

    @cached_property
    def work(self) -> str:
        """A digest that changes only when the student's work does."""
        return stamp(*sorted(self.files.values()) or [self.name])


@dataclass
class Records:
    """All that the gradebook is made from, apart from the decisions."""

    outline: Outline
    policy: Policy = field(default_factory=Policy)
    roster: Roster = field(default_factory=Roster)
    kept: list[Kept] = field(default_factory=list)  # The earliest first.
    shared: list[Shared] = field(default_factory=list)  # What different groups have in common.
    format: int = FORMAT
    assignment: str = ""  # The heading of the Canvas assignment that staff chose to fill.
    figures: dict[str, str] = field(default_factory=dict)  # Another section's, by their flag.


def load(out: Path) -> Records | None:
    """Return the folder's class, or None if it keeps none."""
    try:
        # The standard library's JSON also carries file names whose bytes are no text.
        plain = json.loads((out / RECORDS).read_bytes())
        if plain["format"] > FORMAT:
            raise UserError(f"{out} was written by a newer tastelab; upgrade tastelab")
        return msgspec.convert(plain, Records, dec_hook=lambda kind, text: kind(text))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, LookupError, TypeError, msgspec.ValidationError) as error:
        raise UserError(
            f"{out / RECORDS} is damaged ({error}); grade the whole class again with --fresh, "
            "which keeps the decisions"
        ) from None


def save(records: Records, out: Path) -> None:
    """Write the class, and remove the copies that no submission needs any more."""
    plain: Any = msgspec.to_builtins(records, enc_hook=str)
    for kept in plain["kept"]:
        kept["submission"]["paths"] = []
    write_atomically(out / RECORDS, json.dumps(plain).encode())
    needed = {digest for kept in records.kept for digest in kept.files.values()}
    for copy in (out / COPIES).glob("*"):
        if copy.name not in needed:
            copy.unlink()


def copy_in(paths: Iterable[Path], out: Path, upload_mb: int) -> dict[str, str]:
    """Copy an upload's files, and return their digests. One past the limits is not copied."""
    found = ((path, file) for path in paths for _, file in files_of([path]))
    files = {
        file.relative_to(path.parent).as_posix(): file
        for path, file in islice(found, MAX_FILES + 1)
    }
    try:
        size = sum(file.stat().st_size for file in files.values())
        if len(files) > MAX_FILES or size > upload_mb * 2**20:
            return {}
        contents = {name: file.read_bytes() for name, file in files.items()}
    except OSError:
        return {}  # The autograder will say why it cannot be read.
    (out / COPIES).mkdir(exist_ok=True)
    digests = {name: hashlib.sha256(content).hexdigest()[:32] for name, content in contents.items()}
    for name, digest in digests.items():
        if not (out / COPIES / digest).exists():
            write_atomically(out / COPIES / digest, contents[name])
    return digests


def copy_out(kept: Kept, out: Path, folder: Path) -> list[Path]:
    """Lay a kept upload out in `folder` as it was handed in. Without a copy, return no paths."""
    if not all((out / COPIES / digest).is_file() for digest in kept.files.values()):
        return []
    if any(os.path.isabs(name) or ".." in Path(name).parts for name in kept.files):
        return []
    for name, digest in kept.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes((out / COPIES / digest).read_bytes())
    return [folder / top for top in dict.fromkeys(name.split("/")[0] for name in kept.files)]

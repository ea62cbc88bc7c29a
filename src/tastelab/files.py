"""Writes files so that a reader never finds half of one, and knows which files we wrote."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

import msgspec

from tastelab.errors import UserError

Digests = dict[str, list[str]]  # The digests that each file may have, by its path in the folder.


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file in one step. If that fails, the old content stays."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise UserError(
            f"cannot write {path} ({error.strerror or error}); close it if it is open, "
            "check the free space and run the same command again"
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def digest_of(content: bytes) -> str:
    """Return a short digest. It ignores line endings, because git may change them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


class Ledger:
    """Records the files that tastelab wrote in a folder, so that nobody's edit is overwritten."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            listed = msgspec.json.decode(path.read_bytes(), type=Digests)
        except (FileNotFoundError, msgspec.DecodeError):
            listed = {}  # Then no file counts as ours, which is the safe side.
        self.digests = {name: listed[name] for name in listed if _is_inside(name)}

    def is_edited(self, name: str) -> bool:
        """Return whether a file of this name is there, and is not as tastelab wrote it."""
        path = self.path.parent / name
        if path.is_dir():
            raise UserError(f"{path} is a folder, where tastelab writes a file; move it elsewhere")
        return path.exists() and digest_of(path.read_bytes()) not in self.digests.get(name, [])

    def expect(self, new: Mapping[str, list[str]]) -> None:
        """Record the old and the new version of each file, in case the writing is cut short."""
        old = self.digests
        self.record({name: old.get(name, []) + new.get(name, []) for name in {*old, *new}})

    def record(self, digests: Mapping[str, list[str]]) -> None:
        """Make these the only files, and versions, that count as ours."""
        digests = {name: list(dict.fromkeys(digests[name])) for name in sorted(digests)}
        if digests != self.digests:
            lines = (f" {json.dumps(name)}: {json.dumps(own)}" for name, own in digests.items())
            write_atomically(self.path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())
            self.digests = digests


def _is_inside(name: str) -> bool:
    """A ledger comes with a cloned folder, so it must not name a file elsewhere or a hidden one."""
    return not any(part[:1] in ("", ".") or {"\\", ":"} & set(part) for part in name.split("/"))

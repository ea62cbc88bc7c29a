"""Unpacks the zip of a whole class. A bad member costs only the submission that it is in."""

import errno
import os
import re
import shutil
import zipfile
import zlib
from itertools import count, takewhile
from pathlib import Path

from tastelab.errors import UserError

MAX_MEMBERS, MAX_GB = 100_000, 5
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
UNZIP = "unzip it yourself and grade the folder"


def names_in(path: Path) -> list[str]:
    """The members of a zip, or none if it is no zip."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except DAMAGE:
        return []


def unpack(path: Path, into: Path, upload_mb: int) -> dict[Path, str]:
    """Returns the files that were left out, each with the reason."""
    try:
        archive = zipfile.ZipFile(path)
    except DAMAGE as error:
        raise UserError(f"{path} cannot be opened as a zip ({error}); download it again") from None
    with archive:
        if len(archive.infolist()) > MAX_MEMBERS:
            raise UserError(f"{path} holds more than {MAX_MEMBERS:,} files; {UNZIP}")
        problems, wanted = {}, []
        for member in archive.infolist():
            name = _name(member)
            parts = [part for part in name.split("/") if part not in ("", ".")]
            inside = list(takewhile(lambda part: part != "..", parts))
            if parts and (re.match("/|[A-Za-z]:/", name) or not inside):
                raise UserError(
                    f"{path} holds a path that leads outside its folder, {name!r}; "
                    "take that out, or download the zip again"
                )
            target = into.joinpath(*map(_allowed, inside))
            if inside != parts:
                problems[target / "_"] = "It holds a path that leads outside its folder."
            elif member.file_size > upload_mb * 2**20:
                problems[target] = f"It is past the limit of {upload_mb} MB, unpacked."
            elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                problems[target] = "It is compressed by an unusual method."  # With no size bound.
            elif parts:
                wanted.append((member, target, name.endswith("/")))
        if sum(member.file_size for member, _, _ in wanted) > MAX_GB * 2**30:
            raise UserError(f"{path} unpacks to more than {MAX_GB} GB; {UNZIP}")

        for member, target, is_folder in wanted:
            try:
                (target if is_folder else target.parent).mkdir(parents=True, exist_ok=True)
                if not is_folder:
                    target = _unused(target)
                    # A link becomes an ordinary file that holds the link's text.
                    with archive.open(member) as source, target.open("wb") as copy:
                        shutil.copyfileobj(source, copy)
            except DAMAGE as error:
                if getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT):
                    raise
                problems[target] = "Its copy in the class's zip is damaged, locked or misnamed."
    return problems


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if member.flag_bits & 0x800:
        return name
    # macOS writes UTF-8 without saying so. Other bytes are spelled out, so that names stay apart.
    return name.encode("cp437", "replace").decode("utf-8", "backslashreplace").replace("\\x", "%")


def _allowed(part: str) -> str:
    return re.sub(r'[<>:"|?*]|[. ]$', "_", part) if os.name == "nt" else part


def _unused(path: Path) -> Path:
    """A zip can hold two files of one name, and neither may be lost."""
    if not path.exists():
        return path
    return next(p for n in count(2) if not (p := path.with_stem(f"{path.stem} ({n})")).exists())

"""Writes the files that an instructor starts from: a course, a new question, or a copy of ours."""

import difflib
import keyword
import re
import secrets
from pathlib import Path

from tastelab.authoring.sources import Sources, read_text
from tastelab.errors import UserError

HERE = Path(__file__).parent
FILES = {
    "course.toml": "course.toml",
    "environment.yml": "environment.yml",
    ".gitignore": "gitignore",
}
SKELETON_NAME = "my_question"


def init(folder: Path) -> list[Path]:
    """Start a course, and return the files that were written."""
    if (folder / "course.toml").exists():
        raise UserError(
            f"{folder} already holds a course.toml; edit that, or choose another folder"
        )
    seed = str(10**17 + secrets.randbelow(9 * 10**17))
    texts = {name: read_text(HERE / ours).replace("$seed", seed) for name, ours in FILES.items()}
    return _write_missing(folder, texts)


def new_question(course: Path, name: str) -> list[Path]:
    """Write a small question that works as it is, with a function of the same name."""
    _require_course(course)
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or keyword.iskeyword(name):
        raise UserError(
            f"{name!r} cannot name a function; use small letters, digits and _, as in top_titles"
        )
    if name in Sources().questions():
        raise UserError(f"{name} is built in; choose another name, or run `tastelab copy {name}`")
    if (folder := course / "questions" / name).exists():
        raise UserError(f"{folder} already exists; edit that, or choose another name")
    skeleton = (path for path in sorted((HERE / "question").iterdir()) if path.is_file())
    texts = {path.name: read_text(path).replace(SKELETON_NAME, name) for path in skeleton}
    return _write_missing(folder, texts)


def copy(course: Path, name: str, only: list[str]) -> list[Path]:
    """Copy a built-in question's files, or one of the texts around the questions, for editing."""
    _require_course(course)
    places = {known: (f"questions/{known}", own) for known, own in Sources().questions().items()}
    places |= {path.stem: ("text", {path.name: path}) for path in Sources().texts().values()}
    for known, (_, files) in places.items():
        defines = "solution.py" in files and f"def {name}(" in read_text(files["solution.py"])
        if defines and name not in places:
            raise UserError(f"{name} is a function of {known}; run `tastelab copy {known}`")
    if name not in places:
        close = "".join(
            f"did you mean {n}? Or " for n in difflib.get_close_matches(name, places, 1)
        )
        raise UserError(f"{name!r} is not built in; {close}choose from {', '.join(places)}")
    folder, files = places[name]
    if unknown := [file for file in only if file not in files]:
        raise UserError(f"{name} has no file {unknown[0]!r}; choose from {', '.join(files)}")
    written = _write_missing(course / folder, {n: read_text(files[n]) for n in only or files})
    if not written:
        raise UserError(f"{course / folder} has that already; edit it, or delete it to start again")
    return written


def _require_course(folder: Path) -> None:
    if not (folder / "course.toml").is_file():
        raise UserError(
            f"there is no course.toml in {folder.resolve()}; name its folder with --course"
        )


def _write_missing(folder: Path, texts: dict[str, str]) -> list[Path]:
    """Write those of the files that are not there yet."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [folder / name for name in texts if not (folder / name).exists()]
    for path in missing:
        path.write_text(texts[path.name], encoding="utf-8")
    return missing

"""`tastelab init`: the files that a course starts from."""

import secrets
from pathlib import Path
from string import Template

from tastelab.errors import UserError

FILES = {
    "course.toml": "course.toml",
    "environment.yml": "environment.yml",
    ".gitignore": "gitignore",
}


def init(folder: Path) -> list[str]:
    """Write those of the files that are not there yet, and return their names."""
    if (folder / "course.toml").exists():
        raise UserError(
            f"{folder} already holds a course.toml; edit that, or choose another folder"
        )
    folder.mkdir(parents=True, exist_ok=True)
    seed = 10**17 + secrets.randbelow(9 * 10**17)
    missing = [name for name in FILES if not (folder / name).exists()]
    for name in missing:
        template = Template((Path(__file__).parent / FILES[name]).read_text(encoding="utf-8"))
        (folder / name).write_text(template.substitute(seed=seed), encoding="utf-8")
    return missing

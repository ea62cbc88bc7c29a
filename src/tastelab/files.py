"""Writes files so that a reader never finds half of one."""

import os
from pathlib import Path

from tastelab.errors import UserError


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file in one step. If that fails, the old content stays."""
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

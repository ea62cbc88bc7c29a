"""The folder in which student code runs, and which is emptied whatever that code left in it."""

import contextlib
import os
import stat
import tempfile
from collections.abc import Iterator


@contextlib.contextmanager
def scratch_folder() -> Iterator[str]:
    folder = tempfile.mkdtemp(prefix="tastelab-")
    try:
        yield folder
    finally:
        with contextlib.suppress(OSError):
            empty(folder)
            os.rmdir(folder)


def empty(root: str) -> None:
    """Remove all that is in `root`.

    Folders may be nested too deep for recursion or for one path, so each is first moved to the top.
    """
    queue = [root]
    for folder in queue:
        for entry in list(os.scandir(folder)):
            status = entry.stat(follow_symlinks=False)
            # On Windows, a junction is a link that passes for a folder.
            if stat.S_ISDIR(status.st_mode) and not getattr(status, "st_reparse_tag", 0):
                os.chmod(entry.path, 0o700)
                queue.append(os.path.join(root, os.urandom(8).hex()))
                os.rename(entry.path, queue[-1])
            else:
                os.unlink(entry.path)
        if folder != root:
            os.rmdir(folder)

"""`tastelab review`: the local page on which staff settle flags and mark written answers."""

import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import waitress

from tastelab.errors import UserError
from tastelab.gradebook.review.app import make_app
from tastelab.gradebook.review.desk import Desk

LOOPBACK = "127.0.0.1"


@contextmanager
def review_server(
    out: Path, by: str, port: int, say: Callable[[str], object]
) -> Iterator[tuple[Any, str]]:
    """Give a server that is ready to `run`, and its address. Port 0 means any free port.

    On the way out, the gradebook's files are brought up to date.
    """
    token = secrets.token_urlsafe(24)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Fast typing is no overload.
    with closing(Desk(out, by, say)) as desk:
        try:
            server: Any = waitress.create_server(make_app(desk, token), host=LOOPBACK, port=port)
        except OSError as error:
            raise UserError(
                f"cannot listen on port {port} ({error.strerror}); choose another with --port"
            ) from None
        with closing(server):
            yield server, f"http://{LOOPBACK}:{server.effective_port}/{token}/"

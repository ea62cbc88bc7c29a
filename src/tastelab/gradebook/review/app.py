"""The routes of the review page. It reads results that are kept, and runs no student's code."""

import secrets
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from flask import Blueprint, Flask, Response, abort, request, url_for

from tastelab.errors import UserError
from tastelab.gradebook import figures, items, pages, records
from tastelab.gradebook.book import Gradebook
from tastelab.gradebook.review import actions, views
from tastelab.gradebook.review.desk import Desk

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; "
    "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
REFUSAL = "Paste the address that `tastelab review` printed into the browser's address bar.\n"
Reply = dict[str, Any]


def make_app(desk: Desk, token: str) -> Flask:
    # The token is in the path. A cookie would also go to every other server on this computer.
    static = Path(__file__).parent / "static"
    app = Flask(__name__, static_folder=static, static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = 2**20

    @app.before_request
    def admit() -> Response | None:
        headers, given = request.headers, request.path.split("/")[1]
        allowed = (
            secrets.compare_digest(ascii(given), ascii(token))
            # Another site can point its own name at this computer, but cannot use these names.
            and request.host.partition(":")[0] in ("127.0.0.1", "localhost")
            and headers.get("Origin") in (None, f"http://{request.host}")
            and headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        )
        return None if allowed else Response(REFUSAL, 403, mimetype="text/plain")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(UserError)
    def explain(error: UserError) -> tuple[Reply | str, int]:
        if request.method == "POST":
            return {"error": str(error)}, 400
        template = pages.templates().get_template("review/error.html")
        return template.render(error=error, url_for=url_for, outline=None, simulated=False), 400

    app.register_blueprint(_pages(desk), url_prefix=f"/{token}")
    app.register_blueprint(_actions(desk), url_prefix=f"/{token}")
    return app


def _entry(book: Gradebook) -> views.Entry:
    values = request.values
    return views.find_entry(book, values.get("submission", ""), values.get("student", ""))


def _address(entry: views.Entry) -> str:
    values: dict[str, Any] = entry.address
    return url_for("pages.entry", **values)


def _pages(desk: Desk) -> Blueprint:
    routes = Blueprint("pages", __name__)

    def show(name: str, book: Gradebook, **values: object) -> bytes:
        values |= {"url_for": url_for, "address": _address, "views": views, "desk": desk}
        return pages.render(f"review/{name}.html", book, **values)

    @routes.get("/")
    def home() -> bytes:
        with desk.opened() as book:
            prompts = figures.topics(book.rows)[1]
            return show("home", book, queue=views.queue(book), prompts=prompts)

    @routes.get("/students")
    def students() -> bytes:
        with desk.opened() as book:
            return show("students", book, link=f"{url_for('.entry')}?student=")

    @routes.get("/entry")
    def entry() -> bytes:
        with desk.opened() as book:
            found, queue = _entry(book), views.queue(book)
            before = [one for one in queue if one.order < found.order]
            after = [one for one in queue if one.order > found.order]
            return show("entry", book, entry=found, left=len(queue), before=before, after=after)

    @routes.get("/mark")
    def mark() -> bytes:
        with desk.opened() as book:
            key, prompts = request.args["prompt"], figures.topics(book.rows)[1]
            if key not in prompts:
                raise UserError(f"The course no longer has the prompt {key}.")
            cards = views.cards(book, key)
            return show("mark", book, key=key, prompts=prompts, cards=cards, hider=desk.hider(book))

    @routes.get("/file")
    def file() -> Response:
        """Give a student's file as a download, so that the browser never runs any of it."""
        with desk.opened() as book:
            kept = book.kept.get(request.args["submission"]) or abort(404)
            name, digest = (
                list(kept.files.items())[request.args.get("n", 0, int) :] or abort(404)
            )[0]
            content = (desk.out / records.COPIES / PurePosixPath(digest).name).read_bytes()
        name = quote(PurePosixPath(name).name, errors="replace")
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
        return Response(content, headers=headers, mimetype="application/octet-stream")

    return routes


def _actions(desk: Desk) -> Blueprint:
    """Each action answers with the name by which to undo it, and perhaps the page to go to."""
    routes = Blueprint("actions", __name__)

    @routes.post("/entry/<any(decide, name, withdraw):action>")
    def on_entry(action: str) -> Reply:
        act = {"decide": actions.decide, "name": actions.name, "withdraw": actions.withdraw}[action]
        with desk.opened() as book:
            entry = _entry(book)
            reply = {"undo": desk.save(book, act(book, entry, request.form))}
            reply["said"] = f"{'Withdrew' if action == 'withdraw' else 'Saved for'} {entry.title}."
            is_fine, theirs = request.form.get(items.FINE), {row.registrant for row in entry.rows}
            if is_fine and any(row.disputes for row in book.rows if row.registrant in theirs):
                reply["said"] = f"Saved, but {entry.title} is still held back. See below."
            elif action == "withdraw" or is_fine:
                queue = views.queue(book)
                left = [one for one in queue if one.order >= entry.order] or queue
                reply["go"] = _address(left[0]) if left else url_for("pages.home")
            return reply

    @routes.post("/revise")
    def revise() -> Reply:
        with desk.opened() as book:
            said = "Removed a decision." if request.form.get("remove") else "Confirmed a decision."
            return {"undo": desk.save(book, actions.revise(book, request.form)), "said": said}

    def state_of(book: Gradebook) -> Reply:
        card = _card(book)
        return {"mark": card.mark, "seen": card.seen}

    @routes.post("/mark")
    def mark() -> Reply:
        with desk.opened() as book:
            name = desk.save(book, actions.mark(book, _card(book), request.form))
            return {"undo": name} | state_of(book)

    @routes.post("/undo")
    def undo() -> Reply:
        with desk.opened() as book:
            desk.undo(book, request.form["undo"])
            return state_of(book) if "card" in request.form else {}

    return routes


def _card(book: Gradebook) -> views.Card:
    key = request.form["prompt"]
    for answer in figures.answers(book.rows, key):
        if (card := views.Card(answer, key)).id == request.form["card"]:
            return card
    raise UserError("That answer has changed since this page was opened. Reload the page.")

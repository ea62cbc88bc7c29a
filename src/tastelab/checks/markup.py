"""Feedback is plain text. This module writes its folds and code, and turns it into HTML.

A line that starts with "[+] " is the title of a fold, which holds the lines below it that are
indented by two spaces. Lines indented by four are code, and so are words between backticks.
A student's text is always indented or kept to one line, so it can never start a fold.
"""

import re
from html import escape

FOLD = "[+] "
_BLOCKS = re.compile(
    r"^\[\+\] (?P<title>.*)(?P<folded>(?:\n+  .*)*)"
    r"|^(?P<code>    .*(?:\n+    .*)*)"
    r"|^(?P<prose>.+(?:\n(?!\[\+\] |    ).+)*)",
    re.MULTILINE,
)
# No colour is set, so the text follows the page's light or dark theme.
_TINT = "color: inherit; background: rgba(128, 128, 128, 0.14); font-size: 0.92em"
_PROSE = "margin: 6px 0; white-space: normal; overflow-wrap: anywhere; text-align: left"
_CODE = f"{_TINT}; margin: 6px 0; padding: 6px 8px; overflow-x: auto"
_SUMMARY = "cursor: pointer; padding: 4px 0; display: list-item"


def code(text: str) -> str:
    """Return text as a block of code."""
    return "\n".join(f"    {line}" for line in text.splitlines())


def fold(title: str, *blocks: str) -> str:
    """Return blocks of feedback that are hidden until the reader opens them."""
    lines = "\n\n".join(filter(None, blocks)).splitlines()
    return "\n".join([FOLD + title, *(f"  {line}" if line else "" for line in lines)])


def as_html(feedback: str) -> str:
    """Return HTML in which whatever the student wrote stays text."""
    return "".join(map(_block, _BLOCKS.finditer(feedback)))


def _block(match: re.Match) -> str:
    if match["title"] is not None:
        summary = f'<summary style="{_SUMMARY}">{_inline(match["title"])}</summary>'
        return f"<details>{summary}{as_html(_outdented(match['folded'], 2))}</details>"
    if match["code"]:
        # A lone line wraps. A table's rows scroll instead, which must work from the keyboard too.
        text = _outdented(match["code"], 4)
        wrapping = "pre" if "\n" in text else "pre-wrap"
        return f'<pre tabindex="0" style="{_CODE}; white-space: {wrapping}">{escape(text)}</pre>'
    return f'<p style="{_PROSE}">{"<br>".join(map(_inline, match["prose"].split(chr(10))))}</p>'


def _outdented(text: str, width: int) -> str:
    return "\n".join(line[width:] for line in text.split("\n"))


def _inline(text: str) -> str:
    return re.sub("`([^`]+)`", rf'<code style="{_TINT}">\1</code>', escape(text))

"""Turns feedback, which is plain text, into HTML for the notebook and the feedback pages."""

from html import escape


def as_html(feedback: str) -> str:
    """Return HTML in which whatever the student wrote stays text."""
    style = "white-space: pre-wrap; margin: 4px 0; word-break: normal"
    return f'<pre style="{style}">{escape(feedback)}</pre>'

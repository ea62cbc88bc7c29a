"""Colab's Python lets an f-string's fields hold its own quotes, and backslashes. 3.10 does not."""

import re

_FIELD = r"\{(?!\{)(?:[^{}\n]|\{[^{}\n]{0,200}\}){0,200}\}"
_LITERAL = re.compile(
    rf"""\b(?i:fr?|rf)(["'])((?:(?!\1)[^{{\\\n]|\\.|\{{\{{|{_FIELD}){{1,300}})\1"""
    r"""|#.*|"[^"\n]*"|'[^'\n]*'"""  # Passed over, so that an f within them starts nothing.
)


def for_old_python(source: str) -> str:
    """Make plain text of each such f-string. In an answer it is a message, and earns no marks."""

    def plain(literal: re.Match[str]) -> str:
        quote, text = literal.groups("")
        fields = "".join(re.findall(_FIELD, text))
        return repr(text) if set(fields) & {quote, "\\"} else literal[0]

    return _LITERAL.sub(plain, source)

"""Finds the answers to a notebook's written prompts."""

import re

from tastelab.autograder.documents import Document

PLACEHOLDER = "_Double-click here and write a sentence or two._"
MAX_ANSWER = 3000
_LABEL = re.compile(r"\W*(?P<kind>Prompt|Answer) (?P<number>\d+)[.:*]+ *(?P<rest>.*)")


def find_answers(document: Document, prompts: dict[str, str]) -> dict[str, str]:
    """An answer runs from its prompt or its label to the next heading or code cell."""
    lines: dict[str, list[str]] = {number: [] for number in prompts}
    number = ""
    for cell in document.cells:
        if cell.is_code:
            number = number if not cell.text.strip() else ""
            continue
        for line in cell.text.splitlines():
            if label := _LABEL.match(line):
                number = label["number"]
                line = label["rest"].replace(prompts.get(number, ""), "")
            elif re.match(r"## (q\d|Hand in)|<details><summary>", line):
                number = ""
            if number in lines:
                lines[number].append(line.replace(PLACEHOLDER, "").replace(PLACEHOLDER[1:-1], ""))
    answers = {number: "\n".join(own).strip()[:MAX_ANSWER] for number, own in lines.items()}
    return {number: text for number, text in answers.items() if re.search(r"\w", text)}

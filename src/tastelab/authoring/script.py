"""Turns a section's lessons into the cells of its notebook, both blank and solved."""

import html
import re
import textwrap
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from tastelab.activity.service.describe import quotable
from tastelab.authoring import minutes
from tastelab.authoring.config import Choices
from tastelab.authoring.exercise import CellText, exercise
from tastelab.authoring.lesson import Block, read_blocks
from tastelab.authoring.library import Library
from tastelab.authoring.minutes import Load
from tastelab.authoring.plans import WHENS, Layout, Part
from tastelab.authoring.sections import SectionData
from tastelab.autograder.outline import Plan, Prompt, Question
from tastelab.autograder.writing import INSTRUCTION
from tastelab.errors import UserError

ANSWER_CELL = INSTRUCTION + '\nanswer_{} = r"""\n{}\n"""'
_MARKDOWN = MarkdownIt()


@dataclass
class Chapter:
    """The cells of one part, or of one of the texts around the parts."""

    path: Path
    part: Part | None = None
    title: str = ""
    cells: list[CellText] = field(default_factory=list)
    load: Load = field(default_factory=Load)
    staff: list[Block] = field(default_factory=list)  # What the staff sheet takes from it.
    needs: list[str] = field(default_factory=list)  # The numbers of questions that it builds on.
    minutes: int = 0


def escape_markdown(text: str) -> str:
    return re.sub(r"[^\w\s,.:/'-]|_", lambda mark: f"&#{ord(mark[0])};", text)


class Script:
    """Everything that one section's notebook says, apart from its set-up cell."""

    def __init__(
        self, library: Library, layout: Layout, section: SectionData, course: str, choices: Choices
    ) -> None:
        self.library, self.layout, self.section = library, layout, section
        self.prompts: dict[str, Prompt] = {}
        self.names = {
            **quotable(section.data),
            **section.results,
            "course": escape_markdown(course),
            "section": section.name,
            "hand_in": choices.hand_in,
            "has": lambda name: layout.part_of(name) is not None,
            "number": self._number,
        }
        self.chapters = [
            self._chapter(part.folder.files["lesson.md"], part) for part in layout.parts
        ]
        self.chapters = [chapter for chapter in self.chapters if chapter.cells]
        in_class = [c for c in self.chapters if c.part and c.part.when == "class"]
        later = [c for c in self.chapters if c not in in_class]
        self.names["n_prompts"] = sum(prompt.when == "class" for prompt in self.prompts.values())
        self.names["times"] = {"set_up": 0, "hand_in": 0, "total": 0}
        self.names["parts"] = _timetable(in_class)
        self.names["later"] = {
            when: [c for c in later if c.part and c.part.when == when] for when in WHENS[1:]
        }

        # The opening holds the timetable, so it is read once for its length and again for its text.
        opening, hand_in = self._text("opening"), self._text("hand_in")
        spans = [opening.load.minutes + minutes.SET_UP]
        spans += [sum(c.load.minutes for c in row) for row in _rows(in_class)]
        spans += [hand_in.load.minutes + minutes.HAND_IN]
        first, *middle, last = _whole_minutes([span * choices.pace for span in spans])
        for chapter, span in zip(self.names["parts"], middle):
            chapter.minutes = span
        for chapter in later:
            chapter.minutes = round(chapter.load.minutes * choices.pace)
        self.minutes = first + sum(middle) + last
        self.names["times"] = {"set_up": first, "hand_in": last, "total": self.minutes}
        self.chapters = [self._text("opening"), *in_class, self._text("hand_in")]
        self.load = sum((chapter.load for chapter in self.chapters), Load())
        for when, own in self.names["later"].items():
            self.chapters += [self._text(when), *own] if own else []
        if any(c.part and c.part.asked and c.part.points for c in later) or any(
            prompt.when == "home" for prompt in self.prompts.values()
        ):
            self.chapters.append(self._text("hand_in_again"))

    @property
    def plan(self) -> Plan:
        """The plan as the autograder needs it."""
        questions = [
            Question(p.number, p.folder.name, c.title, p.points, [a.name for a in p.asked], p.when)
            for c in self.chapters
            if (p := c.part) and p.number
        ]
        return Plan(self.layout.name, questions, self.prompts)

    def _number(self, name: str) -> str:
        """Return a question's number, or words that will do where it has none."""
        part = self.layout.part_of(name)
        return part.number if part and part.number else f"`{name}`"

    def _text(self, name: str) -> Chapter:
        return self._chapter(self.library.sources.texts()[f"{name}.md"], None)

    def _chapter(self, path: Path, part: Part | None) -> Chapter:
        chapter = Chapter(path, part)
        names = self.names | {"asked": bool(part and part.asked), "task": part and part.task}
        blocks = read_blocks(path, names)
        if part and (blocks or part.folder.answers):  # A lesson may leave itself out.
            self._head(chapter, part, blocks)
        for kind, run in groupby(blocks, key=lambda block: block.kind):
            own = list(run)
            if kind in ("staff", "call"):
                chapter.staff += own
            elif kind in ("prompt", "exercise", "hint") and not part:
                raise UserError(f"{path} cannot hold a {kind}; put it in a question's lesson.md")
            elif kind == "hint" and part and part.asked:
                folds = (_fold(f"Hint {n}", f"{b.label}\n{b.text}") for n, b in enumerate(own, 1))
                _add_text(chapter, "\n".join(folds))
            elif kind == "fold":
                _add_text(chapter, "\n".join(_fold(b.label or "More", b.text) for b in own))
            for block in own:
                if kind == "text":
                    _add_text(chapter, block.text)
                elif kind == "code":
                    chapter.cells.append(CellText(True, block.text))
                    chapter.load += minutes.of_code(block.text)
                elif kind == "exercise" and part:
                    cells, load = exercise(part, self.section.results)
                    chapter.cells += cells
                    chapter.load += load
                elif kind == "prompt" and part and block.label not in part.skip:
                    self._add_prompt(chapter, part, block)
        return chapter

    def _head(self, chapter: Chapter, part: Part, blocks: list[Block]) -> None:
        """Turn the lesson's first line into the heading that this plan gives it."""
        lines = blocks[0].text.split("\n") if blocks and blocks[0].kind == "text" else [""]
        if not (title := re.fullmatch(r"\s*#+ *(\S.*?)\s*", lines[0])):
            raise UserError(f"{chapter.path} has no title; make its first line `# The title`")
        if sum(block.kind == "exercise" for block in blocks) != bool(part.folder.answers):
            raise UserError(
                f"{chapter.path} needs one line `::: exercise`, where the code cells go, if the "
                "folder has a cases.py, and none otherwise"
            )
        chapter.title = title[1]
        called = (name for answer in part.asked for name in self.library.calls(answer))
        others = (self.layout.part_of(name) for name in called)
        numbers = {other.number for other in others if other and other is not part} - {""}
        chapter.needs = [other.number for other in self.layout.parts if other.number in numbers]
        level = "##" if part.when == "class" and part.number else "###"
        name = f"{part.number} · {title[1]} (autograded)" if part.number else title[1]
        blocks[0].lines = [f"{level} {name}", *lines[1:]]

    def _add_prompt(self, chapter: Chapter, part: Part, block: Block) -> None:
        number, key = str(len(self.prompts) + 1), f"{part.folder.name}.{block.label}"
        self.prompts[number] = Prompt(key, block.text, block.answer, part.when)
        _add_text(chapter, f"**Prompt {number}.** {block.text}")
        model = "\n".join(
            textwrap.fill(line) for line in block.answer.replace('"""', "'''").split("\n")
        )
        chapter.cells.append(CellText(True, *(ANSWER_CELL.format(number, a) for a in ("", model))))
        chapter.load += Load(prompts=1)


def _add_text(chapter: Chapter, markdown: str) -> None:
    chapter.cells.append(CellText(False, markdown))
    chapter.load += minutes.of_text(markdown)


def _fold(summary: str, text: str) -> str:
    """Use plain HTML inside, since notebook editors disagree about Markdown within a fold."""
    inside = re.sub(r"\n(?=\n)", "&#10;", _MARKDOWN.render(text.strip()).strip())
    return f"<details><summary>{html.escape(summary, quote=False)}</summary>{inside}</details>"


def _rows(chapters: list[Chapter]) -> list[list[Chapter]]:
    """Group the chapters for the timetable. One that is only shown goes with the one before it."""
    rows: list[list[Chapter]] = []
    for chapter in chapters:
        if not rows or (chapter.part and chapter.part.number):
            rows.append([])
        rows[-1].append(chapter)
    return rows


def _timetable(chapters: list[Chapter]) -> list[Chapter]:
    return [row[0] for row in _rows(chapters)]


def _whole_minutes(spans: list[float]) -> list[int]:
    """Round the clock and not each span, so that the spans add up to the total."""
    clock = [round(sum(spans[:n])) for n in range(len(spans) + 1)]
    return [end - start for start, end in pairwise(clock)]

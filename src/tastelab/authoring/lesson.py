"""Reads a lesson: fills in its figures, and splits it into blocks of text, code and the rest."""

import re
import traceback
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from tastelab.authoring.sources import read_text
from tastelab.errors import UserError

KINDS = ("exercise", "hint", "fold", "prompt", "answer", "staff", "call")
# Any other block must be closed first, so that a forgotten ::: cannot swallow the prose below it.
FOLLOWERS = {"hint": {"hint"}, "prompt": {"answer"}, "staff": {"staff", "call"}, "call": {"call"}}
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_DIRECTIVE = re.compile(r"[ \t]*:::+[ \t]*(\S*)[ \t]*(.*?)[ \t]*")
_CODE = re.compile(r"```[ \t]*(?i:python3?|py)[ \t]*")
_LOOSE = re.compile(r"^\W*\*\*(Prompt|Answer)\b[ \d]*[.:*].*", re.MULTILINE)


@dataclass
class Block:
    kind: str  # "text", "code" or one of KINDS.
    label: str = ""  # What follows the kind on its ::: line.
    lines: list[str] = field(default_factory=list)
    answer: str = ""  # For a prompt, its model answer.

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip("\n")


@cache
def _template(text: str, path: Path) -> jinja2.Template:
    # Jinja's usual braces would collide with LaTeX.
    templates = jinja2.Environment(
        "<%",
        "%>",
        "<<",
        ">>",
        "<#",
        "#>",
        loader=jinja2.FunctionLoader(lambda name: (text, str(path), None)),
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
        autoescape=path.suffix == ".html",
    )
    templates.filters.update(f2="{:.2f}".format, f3="{:.3f}".format, g="{:g}".format)
    return templates.get_template(path.name)


def render(path: Path, names: dict[str, Any]) -> str:
    """Fill in a template. Whatever goes wrong is reported with its line."""
    try:
        return _template(read_text(path), path).render(names)
    except UserError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = "".join(f", line {f.lineno}" for f in frames if f.filename == str(path))
        problem = str(getattr(error, "message", error)).rstrip(".")
        raise UserError(
            f"{path}{lines}: {problem}; fix what stands in << >> or <% %> there, "
            'or write << "<<" >> for those marks themselves'
        ) from None


def read_blocks(path: Path, names: dict[str, Any]) -> list[Block]:
    blocks = [Block("text")]
    for line in _COMMENT.sub("", render(path, names)).split("\n"):
        current = blocks[-1]
        if current.kind == "code" and line.strip() == "```":
            blocks.append(Block("text"))
        elif current.kind == "text" and _CODE.fullmatch(line):
            blocks.append(Block("code"))
        elif current.kind != "code" and (directive := _DIRECTIVE.fullmatch(line)):
            kind = directive[1].lower().rstrip(":.")
            if kind and kind not in KINDS:
                raise UserError(
                    f"{path}: `{line}` is unknown; use ::: and one of {', '.join(KINDS)}"
                )
            if kind and current.kind != "text" and kind not in FOLLOWERS.get(current.kind, ()):
                raise UserError(
                    f"{path}: the {current.kind} before `{line.strip()}` never ends; "
                    "add a line with only ::: where it should"
                )
            blocks.append(Block(kind or "text", directive[2]))
            if kind == "exercise":
                blocks.append(Block("text"))
        else:
            current.lines.append(line)
    if (last := blocks[-1]).kind != "text":
        ending = "```" if last.kind == "code" else ":::"
        raise UserError(f"{path}: its last {last.kind} never ends; add a line with only {ending}")
    return _pair_prompts(path, [b for b in blocks if b.text.strip() or b.kind != "text"])


def _pair_prompts(path: Path, blocks: list[Block]) -> list[Block]:
    """Move each model answer into its prompt, so that it can never be taken for lesson text."""
    kept: list[Block] = []
    for block in blocks:
        if block.kind == "text" and (loose := _LOOSE.search(block.text)):
            raise UserError(
                f"{path}: `{loose[0][:40]}` would have no answer cell; write a prompt as the lines "
                "`::: prompt NAME`, the question, `::: answer`, the model answer and `:::`"
            )
        if block.kind != "answer":
            kept.append(block)
        elif kept and kept[-1].kind == "prompt" and not kept[-1].answer:
            kept[-1].answer = f"{block.label}\n{block.text}".strip()
        else:
            raise UserError(f"{path}: a `::: answer` follows no prompt; move it below its prompt")
    prompts = [block for block in kept if block.kind == "prompt"]
    for block in prompts:
        if not re.fullmatch(r"[\w-]+", block.label) or not block.text:
            fix = "write `::: prompt NAME`, and the question on the lines below"
        elif [other.label for other in prompts].count(block.label) > 1:
            fix = "another prompt has that name, so rename one"
        elif not block.answer:
            fix = "it has no answer; below it add `::: answer` and a model answer for staff"
        else:
            continue
        raise UserError(f"{path}: in `::: prompt {block.label[:40]}`, {fix}")
    return kept

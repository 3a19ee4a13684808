"""What a page says, in no particular format.

A `str` is always plain text, whoever wrote it, and each format escapes it. Paths are relative to
the report's folder.
"""

import hashlib
import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from riskproofs.verdicts.explanation import Paragraph
from riskproofs.verdicts.wording import Math


class Link(NamedTuple):
    """To a file; or, with no extension, to a page in the format of the one that holds the link."""

    text: str
    target: str


class Verbatim(NamedTuple):
    text: str


class Badge(NamedTuple):
    """A word that is coloured by its kind, which is a key of `SYMBOLS` or of `KINDS`."""

    kind: str
    text: str


Inline = str | Math | Link | Verbatim | Badge
Words = Sequence[Inline]

LARGEST_SPELLED = 1e7  # a smaller whole number needs no power of ten
LONGEST_SLUG, SLUG_DIGEST = 60, 8
SYMBOLS = {"proved": "✓", "partly": "◐", "refuted": "✗", "unknown": "?"}
KINDS = {
    "single": "single arm",
    "mixture": "mixture",
    "undecided": "unknown",
    "undefined": "undefined",
    "beyond": "no bandit",
}


class Section(NamedTuple):
    text: str
    level: int = 2


class Text(NamedTuple):
    """A paragraph. Its `role` is `lead`, `aside`, a key of `KINDS`, or nothing."""

    words: Words
    role: str = ""


class Equation(NamedTuple):
    latex: str


class Facts(NamedTuple):
    """Labelled paragraphs."""

    items: Sequence[tuple[str, Words]]


class Table(NamedTuple):
    """A `matrix` can be filtered and sorted, in a format that allows it."""

    head: Sequence[Words]
    rows: Sequence[Sequence[Words]]
    matrix: bool = False


class Picture(NamedTuple):
    """`svg` is a path or a data URL; `pdf` is a path, and `page` the picture's page in it."""

    caption: Words
    svg: str
    pdf: str = ""
    page: int = 1


class Gallery(NamedTuple):
    pictures: Sequence[Picture]


class Commands(NamedTuple):
    lines: Sequence[str]


class Proposition(NamedTuple):
    """Each statement has the proof in the same position."""

    setting: Words
    statements: Sequence[Words]
    proofs: Sequence[Paragraph]


class Steps(NamedTuple):
    """Proofs alone. Each opens with its statement."""

    proofs: Sequence[Paragraph]


class Fold(NamedTuple):
    """Detail that is hidden until it is asked for."""

    summary: str
    blocks: Sequence["Block"]


class Groups(NamedTuple):
    """Lists of links, side by side: the kind, title, explanation and members of each."""

    groups: Sequence[tuple[str, str, Words, Sequence[Link]]]


Prose = Section | Text | Equation | Facts | Commands | Proposition | Steps
Block = Prose | Table | Gallery | Fold | Groups


class Page(NamedTuple):
    path: str  # with no extension
    title: str
    blocks: Sequence[Block]


def said(template: str, /, **values: Inline) -> tuple[Inline, ...]:
    """One of our own sentences, with $mathematics$, `code`, and @names for values."""

    def as_latex(name: re.Match[str]) -> str:
        value = values[name[1]]
        return value.latex if isinstance(value, Math) else str(value)

    words: list[Inline] = []
    for part in re.split(r"(\$[^$]+\$|`[^`]+`|@\w+)", " ".join(template.split())):
        if part.startswith("$"):
            latex = re.sub(r"@([a-z]+)", as_latex, part[1:-1])
            words.append(Math(latex, latex))
        elif part.startswith("`"):
            words.append(Verbatim(part[1:-1]))
        elif part:
            words.append(values[part[1:]] if part.startswith("@") else part)
    return tuple(words)


def number(value: float, digits: int = 4) -> Math:
    text = f"{float(value) + 0.0:.{digits}g}"
    if "e+" in text and abs(value) < LARGEST_SPELLED:
        text = f"{float(text):.0f}"
    latex = re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text).replace("inf", r"\infty")
    return Math(text, latex.removeprefix(r"1 \times "))


def command(*words: object) -> str:
    return shlex.join(["riskproofs", *map(str, words)])


def slug(name: str) -> str:
    """A file name that suits every file system, URLs and TeX. Distinct names stay distinct."""
    safe = re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("-")[:LONGEST_SLUG]
    if safe == name:
        return safe
    return f"{safe or 'entry'}-{hashlib.sha256(ascii(name).encode()).hexdigest()[:SLUG_DIGEST]}"


def address(target: str, page: str, extension: str) -> str:
    """The relative URL of a link's target, from a page."""
    if target.startswith("data:"):
        return target
    path, mark, anchor = target.partition("#")
    path += "" if "." in path else extension
    return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(page)}") + mark + anchor


def plain(words: Words) -> str:
    return "".join(word if isinstance(word, str) else word.text for word in words)

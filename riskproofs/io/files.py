"""Reading and writing files, with the user's errors as `InputError`."""

import math
import os
import re
import tomllib
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from riskproofs.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MAX_TOML_BYTES = 200_000
MAX_KEY_PARTS = 50  # of a.b.c, on which tomllib's time and memory grow as the square
_KEY_PART = r"""(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')"""
_TOML_ADVICE = {
    "Invalid value": 'text, fractions and ranges go in straight quotes, as in "1/2"; '
    "true and false are in lower case",
    "Expected newline": 'fractions, formulas and ranges go in quotes, as in "1/2"; '
    "decimals take a point",
    "Unescaped": "put text with backslashes in 'single quotes'",
    "Invalid statement": 'each line is key = value, and a name such as "α" needs quotes',
}


def caret_under(line: str, column: int) -> str:
    """Two further lines for a message: the part of `line` around `column`, and a caret there."""
    left = max(0, column - 50)
    shown = "".join(c if c.isprintable() else " " for c in line[left : column + 30])
    return f"\n    {shown}\n    {' ' * (column - left)}^"


def read_text(path: str | os.PathLike[str], limit: int | None = None) -> str:
    return read_as_utf8(path, limit).decode()


def read_as_utf8(path: str | os.PathLike[str], limit: int | None = None) -> bytes:
    """A file in UTF-8, UTF-16 or Windows-1252, refused unread past `limit` bytes."""
    most, content = math.inf if limit is None else limit, b""
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size <= most:  # a pipe has size 0; asking a file for `limit` would allocate it
                content = file.read(-1 if size or limit is None else limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    if max(size, len(content)) > most:
        raise InputError(f"{path}: too large; the limit is {limit:,} bytes")
    text = content if content.isascii() else _recoded(content)
    if text is None or b"\0" in text:
        fix = 'save it as UTF-8, which a spreadsheet calls "CSV UTF-8"'
        raise InputError(f"{path}: this is not text in UTF-8, UTF-16 or Windows-1252; {fix}")
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _recoded(content: bytes) -> bytes | None:
    from charset_normalizer import from_bytes  # a twentieth of the time of `check ID`

    # With the library's statistics turned off, the first encoding that fits is it.
    fits = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    )
    match = min(fits, key=lambda x: ENCODINGS.index(x.encoding), default=None)
    # Another code page read as Windows-1252 gives letters, which are refused where a number or a
    # formula is due. The exception is a Mac's π, which would become the exponent ¹.
    if match is None or (match.encoding == "cp1252" and "¹" in str(match)):
        return None
    return str(match).encode()


def read_toml(
    path: str | os.PathLike[str], parse_float: Callable[[str], Any] = float
) -> dict[str, Any]:
    text = read_text(path, MAX_TOML_BYTES)
    if re.search(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{MAX_KEY_PARTS}}}", text):
        raise InputError(f"{path}: a dotted key has too many parts; the limit is {MAX_KEY_PARTS}")
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {_explained(str(error), text)}") from None
    except RecursionError:
        raise InputError(f"{path}: its arrays or tables are nested too deeply") from None
    except (ValueError, ArithmeticError):
        raise InputError(f"{path}: a number in it is too long") from None


def _explained(error: str, text: str) -> str:
    """tomllib's message, with what to write and the line at fault."""
    fixes = [fix for start, fix in _TOML_ADVICE.items() if error.startswith(start)]
    place = re.search(r"line (\d+), column (\d+)\)$", error)
    if place is None:
        return "; ".join([error, *fixes])
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
    if not (char := line[column : column + 1]).isascii():
        stranger = f"there stands U+{ord(char):04X} {unicodedata.name(char, '')}"
        fixes = [stranger, "type a plain space"] if char.isspace() else [stranger, *fixes]
    elif line.startswith("```"):
        fixes = ["leave out the ``` lines around a pasted example"]
    return "; ".join([error, *fixes]) + caret_under(line, column)


def ensure_writable(folder: str | os.PathLike[str]) -> Path:
    """Refuse a folder that cannot be made or written to, before long work is spent on it."""
    nearest = next(filter(os.path.lexists, [Path(folder), *Path(folder).parents]), Path())
    if not nearest.is_dir():
        raise InputError(f"{folder}: cannot write there: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{folder}: cannot write there: {nearest} is read-only")
    return Path(folder)


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write all of `content` or leave `path` as it was. Missing folders are made."""
    target = Path(path)
    draft = target.parent / f".riskproofs-{os.urandom(8).hex()}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(target)
    except FileExistsError as error:
        raise InputError(f"{path}: cannot write it: {error.filename} is not a folder") from None
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()

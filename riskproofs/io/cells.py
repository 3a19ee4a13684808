"""Numbers as spreadsheets display them: 1234.5, 1.234,5, $1,234.50, (12), 5%, −3, $ -.

The patterns serve both `re`, for a few cells, and polars, for a whole column.
"""

import re

import polars as pl

MISSING = r"(?i)^\s*(na|#?n/a|<na>|nan|null)?\s*$"
# Letters beside a number may be a code (Q1) or a scale (5k), so only known ones are a currency.
_CODES = "USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD"
CURRENCY = rf"(?:[A-Z]{{0,2}}[$¢-¥֏৳฿₠-₿＄￠￡￥]|(?:{_CODES}|[kK]r|zł|Kč|Ft|Fr|Rs|lei)\.?|R\s)"
UNIT = rf"^[(\[].*[)\]]$|^in |\b000\b|^%|^{CURRENCY}\W*(?:k|m|mn|bn|Mio\.?|000s)?$"
DAMAGED = r"(?i)(?!\W*000)[-+$€£]*\d|#\S+[!?]|=|[+-]?(inf|infinity|∞|[-–—])$"  # still a value
_PLAIN = re.compile(r"-?[0-9]+(?:([.,])[0-9]+)?")  # spares most files the whole grammar
_MINUS, _GAP = "[-−–—]", "[ '’\u00a0\u2009\u202f]"


def _grammar(mark: str, other: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:(?:[{other}][0-9]{{3}})+|(?:{_GAP}[0-9]{{3}})+)"
    grouped += r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "." else ""  # as in 12,34,567
    whole = rf"0*[1-9][0-9]*|00?|0000+|{grouped}"  # $000 is a unit
    digits = rf"(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?(?:\s*%)?"
    before, after = rf"(?:{CURRENCY}\s*)?", rf"(?:\s*{CURRENCY})?"
    signed = rf"(?:(?:\+|{_MINUS})\s*{before})?{digits}|\(\s*{before}{digits}{after}\s*\)"
    zero = rf"{CURRENCY}\s*{_MINUS}|{_MINUS}\s*{CURRENCY}"  # in the accounting format
    return rf"^(?:{before}(?:{signed}|{digits}{_MINUS}){after}|{zero})$"


OTHER = {".": ",", ",": "."}
NUMBER = {mark: _grammar(mark, other) for mark, other in OTHER.items()}


def is_number(cell: str, marks: str = ".,") -> bool:
    """Whether a cell is a number with one of these decimal marks."""
    if (plain := _PLAIN.fullmatch(cell)) and (plain[1] or "") in marks:
        return True
    hopeful = re.search(r"[-−–—0-9]", cell) and not re.search(r"[0-9][-/:][0-9]", cell)
    return bool(hopeful) and any(re.match(NUMBER[mark], cell) for mark in marks)


def bare(cells: pl.Series, mark: str) -> pl.Series:
    """The finite numbers that are written with nothing around them; null elsewhere. Quick."""
    if mark == "," and cells.dtype == pl.String:
        points = cells.str.contains(".", literal=True)
        cells = cells.set(points, None) if points.any() else cells
        cells = cells.str.replace(",", ".", literal=True)
    values = cells.cast(pl.Float64, strict=False)
    finite = values.is_finite()
    return values if finite.all() else values.set(~finite.fill_null(True), None)


def numbers(cells: pl.Series, mark: str) -> pl.Series:
    """The finite numbers that cells without padding show; null elsewhere."""
    text = cells.str.replace_all(CURRENCY, "").str.strip_chars()
    negative = text.str.contains(rf"^\(|^{_MINUS}|{_MINUS}$")
    digits = text.str.replace_all(rf"^[^0-9{mark}]+|[^0-9%]+$|[\s{OTHER[mark]}]|{_GAP}", "")
    values = bare(("0" + digits).str.replace_many([mark, "%"], [".", "e-2"]), ".")
    return (values * (1 - 2 * negative.cast(pl.Int8))).set(~cells.str.contains(NUMBER[mark]), None)

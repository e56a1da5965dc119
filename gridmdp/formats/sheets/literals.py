"""Lists and dictionaries copied from Python, MATLAB, R, C or JSON. Nothing is run."""

import math
import re
from collections.abc import Iterator
from typing import Any

from gridmdp.support import limits
from gridmdp.support.errors import InputError, quoted

COMMENT = r"(?:\#|//)(?![ ]*[,\]])[^\n]*"
TOKEN = re.compile(
    rf"""(?P<comment>{COMMENT})|(?P<text>[bru]?(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'))"""
    r"|(?P<open>(?:[A-Za-z_][\w.]*\(|[\[({]))|(?P<close>[\])}])|(?P<mark>[,;:=\n])"
    r"|(?P<atom>[^\s\[\](){},;:='\"]+(?:[ ]?/[ ]?[0-9]+)?|['\"])"
)
ASSIGNMENT = r"(?:[\w .*:\[\]<>\"']{1,80}(?:=|<-)\s*|[\"']\w+[\"']:\s*)?"
BEGINNING = re.compile(
    rf"(?:\s*(?:\#|//|%)[ ].*\n|\s*import .*\n){{0,20}}\s*{ASSIGNMENT}(?=[\w.]*[\[({{])"
)
ENDING = re.compile(r"[\])}][ ,;]*((\#|//|%).*)?\s*$")
QUOTED_ROW = re.compile(r"""\s*(["'])[^"']{2,}\1,?\s*""")
PLAIN_CALLS = {"", "array", "asarray", "Array", "matrix", "Matrix", "mat", "tensor", "DataFrame"}
PLAIN_CALLS |= {"list", "tuple", "float", "int", "float64", "int64", "c", "rbind", "dtmc"}
DEEPEST = 8
ROW_END = object()


def parse_literal(text: str) -> Any:
    """Nested lists and dictionaries of strings, or None if the text is something else."""
    limits.require_at_most(len(text), limits.MAP_BYTES, "characters for a map or a table")
    text = re.sub(r"(?m)^```.*", "", text).strip()
    lines = text.split("\n", limits.SIDE)
    if all(map(QUOTED_ROW.fullmatch, lines)):
        text = f"[{text}]"
    beginning = BEGINNING.match(text[:4000])
    nested = beginning and re.match(r"""[\[({]\s*[\[({"']""", text[beginning.end() :][:200])
    if not beginning or not (nested or ENDING.search(text[-200:])) or text.startswith("[,"):
        return None
    limits.require_at_most(sum(map(text.count, ",[")), limits.SHEET_CELLS, "cells")
    tokens = TOKEN.finditer(text, beginning.end())
    items = []
    for token in tokens:
        if token.lastgroup == "open":
            items.append(_group(tokens, token, 1))
        elif token.lastgroup != "comment" and token[0] not in ",;\n":
            if not nested and not beginning[0].strip():
                return None
            raise InputError(f"{_place(token)} after the list; copy one plain list, with no sums.")
    return items[0] if len(items) == 1 else items


def _place(token: re.Match[str]) -> str:
    line = token.string.count("\n", 0, token.start()) + 1
    return f"Line {line} has {quoted(token[0])}"


def _group(tokens: Iterator[re.Match[str]], opening: re.Match[str], depth: int) -> Any:
    if depth > DEEPEST:
        raise InputError("The lists are nested too deeply.")
    if opening[0][:-1].rpartition(".")[2] not in PLAIN_CALLS:
        raise InputError(f"{_place(opening)}, which may change the list; copy its result instead.")
    items: list[Any] = []
    keywords: dict[str, Any] = {}
    is_dictionary, has_text, keyword = False, False, ""
    for token in tokens:
        kind, word = token.lastgroup, token[0]
        if kind == "close":
            break
        if word in ("'", '"'):
            raise InputError(f"{_place(token)}, which is never closed.")
        if word == "=" and items:
            keyword = str(items.pop())  # As in dtype=float.
        elif word in ";\n":
            items.append(ROW_END)
        elif kind in ("open", "text", "atom"):
            item = _group(tokens, token, depth + 1) if kind == "open" else word
            if kind == "text":
                item, has_text = re.sub(r"\\(.)", r"\1", word.lstrip("bru")[1:-1]), True
            if keyword:
                keywords[keyword], keyword = item, ""
            else:
                items.append(item)
        is_dictionary |= word == ":"
    else:
        raise InputError(f"{_place(opening)}, which is never closed.")
    values = [item for item in items if item is not ROW_END]
    if is_dictionary:
        if len(values) % 2 or not all(map(_is_key, values[::2])):
            raise InputError(f"{_place(opening)}, which is not a plain dictionary.")
        keys = [key if isinstance(key, str) else tuple(key) for key in values[::2]]
        return dict(zip(keys, values[1::2], strict=True))
    if opening[0] == "matrix(":
        by_rows = keywords.get("byrow", values[3] if len(values) > 3 else "") in ("T", "TRUE")
        return _square(keywords.get("data", values[:1]), by_rows, opening)
    if len(values) == 1 and opening[0].endswith("("):
        return values[0]  # As in np.array([…]) and list("SFH").
    is_flat = all(isinstance(value, str) for value in values) and not has_text
    return _rows(items) if is_flat and depth == 1 else values


def _square(data: Any, by_rows: bool, opening: re.Match[str]) -> list[list[str]]:
    """R fills a matrix by columns, unless it is told otherwise."""
    while len(data) == 1 and isinstance(data, list):
        data = data[0]
    side = math.isqrt(len(data))
    if not isinstance(data, list) or side * side != len(data):
        raise InputError(f"{_place(opening)}, whose numbers do not make a square.")
    return [data[n * side : (n + 1) * side] if by_rows else data[n::side] for n in range(side)]


def _is_key(key: Any) -> bool:
    return isinstance(key, str) or (isinstance(key, list) and all(isinstance(k, str) for k in key))


def _rows(items: list[Any]) -> list[list[str]]:
    """MATLAB has one pair of brackets for a whole matrix."""
    rows: list[list[str]] = [[]]
    for item in items:
        if item is ROW_END:
            rows.append([])
        else:
            rows[-1].append(item)
    return [row for row in rows if row]

"""Every file that was handed in: in folders, in zips, and in the zips inside those."""

import io
import os
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gridmdp.formats.files import read_bytes
from gridmdp.support import limits
from gridmdp.support.errors import InputError

ZIP = b"PK\x03\x04", b"PK\x05\x06"
NOT_ANSWERS = "This is not an answer file."
TOO_LARGE = "This is too large to be an answer file."
DEEPEST_ZIP = 3
MOST_IN_INNER_ZIP = 2000
HEAD_BYTES = 1000
# Python unpacks the others without bound, however little is asked for.
PACKINGS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"}
# What marks an office document, which is a zip too.
DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}


class Handed(NamedTuple):
    name: str
    contents: bytes = b""
    problem: str = ""


def first_mark(contents: bytes) -> bytes:
    """The first character that can be seen, in UTF-8 or UTF-16."""
    return contents[:HEAD_BYTES].lstrip(b"\0\xef\xbb\xbf\xfe\xff \t\r\n")[:1]


def on_disk(paths: Iterable[Path]) -> Iterator[Handed]:
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: No such file or folder.")
        for file in _files_in(path) if path.is_dir() else [path]:
            try:
                yield Handed(str(file), read_bytes(file))
            except InputError as error:
                yield Handed(str(file), problem=str(error).removeprefix(f"{file}: "))


def _files_in(folder: Path) -> list[Path]:
    """Reading a pipe would never end."""
    found = (Path(within, name) for within, _, names in os.walk(folder) for name in names)
    return sorted(path for path in found if path.is_file() or not path.exists())


class Unpacker:
    """One for each marking. Only what could be an answer file or a zip counts to its limits."""

    def __init__(self) -> None:
        self._bytes_left, self._files_left = limits.FILE_BYTES, limits.HANDED_IN

    def unpacked(self, file: Handed, depth: int = 0) -> Iterator[Handed]:
        path = PurePosixPath(file.name.replace("\\", "/"))
        if LITTER.intersection(path.parts) or (
            path.name.startswith("._") and first_mark(file.contents) != b"{"
        ):
            return
        if not file.contents.startswith(ZIP):
            yield file
        elif depth == DEEPEST_ZIP:
            yield Handed(file.name, problem="This zip is inside too many others.")
        else:
            for member in self._members(file, depth):
                yield from self.unpacked(member, depth + 1)

    def _members(self, file: Handed, depth: int) -> Iterator[Handed]:
        try:
            archive = zipfile.ZipFile(io.BytesIO(file.contents))
        except Exception:  # What a damaged zip raises depends on where the damage is.
            yield Handed(file.name, problem="This zip is damaged.")
            return
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        names, most = archive.namelist(), MOST_IN_INNER_ZIP if depth else limits.HANDED_IN
        is_document = DOCUMENT_PARTS.intersection(names) and not any(
            name.lower().endswith((".json", ".zip")) for name in names
        )
        if not members or is_document:
            yield Handed(file.name, problem=NOT_ANSWERS)
        elif len(members) > most:
            yield Handed(file.name, problem=f"This zip holds over {most:,} files.")
        else:
            yield from (self._read(archive, member, file.name) for member in members)

    def _read(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, within: str) -> Handed:
        name = f"{within}/{member.filename}"
        if member.compress_type not in PACKINGS:
            return Handed(name, problem="It is packed in an unusual way; unzip it first.")
        try:
            with archive.open(member) as stream:
                head = stream.read(HEAD_BYTES)
                is_zip = head.startswith(ZIP)
                if member.file_size > (limits.PAGE_FILE_BYTES if is_zip else limits.ANSWER_BYTES):
                    return Handed(name, problem=TOO_LARGE)
                if not is_zip and first_mark(head) != b"{":
                    return Handed(name, head)  # That is enough to say what it is.
                if member.file_size > self._bytes_left or not self._files_left:
                    return Handed(name, problem="The zips hold too much; unzip them first.")
                self._bytes_left -= member.file_size
                self._files_left -= 1
                return Handed(name, head + stream.read(member.file_size))
        except Exception:
            return Handed(name, problem="It is damaged, or locked with a password.")

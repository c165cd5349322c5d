"""Opening a user's file: gzipped or not, decoded, within a size limit."""

import gzip
import logging
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

import pyarrow as pa
from bs4.dammit import UnicodeDammit

MAX_BYTES = 2 * 2**30  # unpacked


@contextmanager
def opened(path: Path) -> Iterator[BufferedIOBase]:
    """The unpacked bytes of a file. An error raised while it is open gets the file's name."""
    with path.open("rb") as raw:
        stream = gzip.GzipFile(fileobj=raw) if raw.peek().startswith(b"\x1f\x8b") else raw
        try:
            # Seeking unpacks without keeping anything, so a huge archive costs no memory.
            stream.seek(MAX_BYTES)
            check_size(MAX_BYTES + len(stream.read(1)))
            stream.seek(0)
            yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"{path}: the gzip archive is cut off or damaged") from error
        except (ValueError, OSError, pa.ArrowException) as error:
            raise ValueError(f"{path}: {' '.join(str(error).split())}") from error


def check_size(unpacked_bytes: int) -> None:
    if unpacked_bytes > MAX_BYTES:
        raise ValueError(f"it holds more than the limit of {MAX_BYTES / 2**30:g} GiB, unpacked")


def decode(content: bytes) -> str:
    """By its byte-order mark, else as UTF-8, else as Excel saves it in western locales."""
    if not content.strip(b"\xef\xbb\xbf\xff\xfe \r\n"):  # at most a byte-order mark
        raise ValueError("the file is empty")
    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # its warning would repeat our error
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    text, encoding = decoded.unicode_markup, str(decoded.original_encoding)
    if text is None or "\0" in text or decoded.contains_replacement_characters:
        raise ValueError("it is not text or Parquet: unpack a zip, and save a workbook as CSV")
    if not encoding.startswith("utf"):
        print(f"Read as {encoding}. If letters look wrong, save it as UTF-8.", file=sys.stderr)
    return unicodedata.normalize("NFC", text)  # macOS writes accents as separate marks

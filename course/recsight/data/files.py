"""Opening a user's file: gzipped or not, in any common encoding, within a size limit."""

import gzip
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

import charset_normalizer
import pyarrow as pa

MAX_BYTES = 2 * 2**30  # unpacked
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]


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
        except (ValueError, pa.ArrowException) as error:
            raise ValueError(f"{path}: {' '.join(str(error).split())}") from error


def check_size(unpacked_bytes: int) -> None:
    if unpacked_bytes > MAX_BYTES:
        raise ValueError(f"it holds more than the limit of {MAX_BYTES / 2**30:g} GiB, unpacked")


def decode(content: bytes) -> str:
    match = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS).best()
    if match is None or "\0" in str(match):
        raise ValueError("it is not text or Parquet: unpack a zip, and save a workbook as CSV")
    return unicodedata.normalize("NFC", str(match))  # macOS writes accents as separate marks

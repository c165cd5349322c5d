"""A recording on disk: an .npz archive of plain arrays, laid out in docs/recordings.md."""

import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import TYPE_CHECKING, Any

import numpy as np

from recsight.arrays import Floats, Ints
from recsight.search.checks import at_least_one
from recsight.search.scorers import SOFTMAXES
from recsight.storage import Format, replacing

if TYPE_CHECKING:
    from recsight.search.recording import Recording

FORMAT = Format("recording", 1)
MAX_BYTES = 2**28

# zipfile and NumPy have no common error for a damaged archive.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    MemoryError,
    OSError,
    OverflowError,
    RuntimeError,
    SyntaxError,
    TokenError,
    ValueError,
)


def write(recording: "Recording", path: str | Path) -> None:
    arrays: dict[str, Any] = {
        **FORMAT.stamp,
        "depth": recording.depth,
        "k": recording.k,
        "softmax": recording.softmax,
        "seen_excluded": recording.seen_excluded,
    }
    for depth in range(recording.depth):
        step = depth + 1
        arrays[f"counts_{step}"] = _narrowed(recording.counts[depth])
        arrays[f"parents_{step}"] = _narrowed(recording.parents[depth])
        if recording.tokens is not None and recording.scores is not None:
            arrays[f"tokens_{step}"] = _narrowed(recording.tokens[depth])
            arrays[f"scores_{step}"] = recording.scores[depth]
    if recording.items is not None:
        arrays["items"] = _narrowed(recording.items)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **arrays)


def read(path: str | Path, max_bytes: int) -> dict[str, Any]:
    """The fields of a Recording, checked so that nothing done with them can go out of range."""
    arrays = _unpack(path, max_bytes)
    header = {name: _plain(array) for name, array in arrays.items() if array.size == 1}
    FORMAT.check(header, path)
    try:
        return _fields(header, arrays)
    except KeyError as error:
        raise ValueError(f"{path} is not a complete recording: it has no {error}") from None
    except ValueError as error:
        raise ValueError(f"{path} is not a consistent recording: {error}") from None


def _unpack(path: str | Path, max_bytes: int) -> dict[str, Any]:
    with Path(path).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                members = [m for m in archive.infolist() if m.filename.endswith(".npy")]
                size = sum(member.file_size for member in members)
                if size <= max_bytes:
                    return {m.filename.removesuffix(".npy"): _array(archive, m) for m in members}
        except DAMAGE as error:
            raise ValueError(
                f"{path} is cut off, damaged or not a Recsight recording ({error})"
            ) from error
    raise ValueError(
        f"{path} unpacks to {size:,} bytes, past the limit of {max_bytes:,} (max_bytes)"
    )


def _array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    # With other methods, zipfile doesn't stop unpacking at the size that a member declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its arrays must be stored or deflated")
    with archive.open(member) as stream:
        return np.lib.format.read_array(stream, allow_pickle=False)


def _fields(header: dict[str, Any], arrays: dict[str, Any]) -> dict[str, Any]:
    if header["softmax"] not in SOFTMAXES:
        raise ValueError(f"softmax must be one of {', '.join(SOFTMAXES)}")
    if header["seen_excluded"] not in (False, True):
        raise ValueError("seen_excluded must be true or false")
    steps = range(1, at_least_one(header["depth"], "depth") + 1)

    counts, parents = [], []
    above: Ints = np.ones(arrays["counts_1"].size, dtype=np.int32)  # a root for each user
    for step in steps:
        counts.append(_whole(arrays, f"counts_{step}", len(above)).astype(np.int64))
        parents.append(_whole(arrays, f"parents_{step}", int(counts[-1].sum())))
        if (parents[-1] >= above.repeat(counts[-1])).any():
            raise ValueError(f"parents_{step} names a rank that its user doesn't have")
        above = counts[-1].astype(np.int32)

    fields = {
        "counts": tuple(counts),
        "parents": tuple(parents),
        "k": at_least_one(header["k"], "k"),
        "softmax": header["softmax"],
        "seen_excluded": bool(header["seen_excluded"]),
    }
    if arrays.keys() & {"tokens_1", "scores_1", "items"}:
        nodes = dict(zip(steps, map(len, parents), strict=True))
        tokens = (_whole(arrays, f"tokens_{step}", nodes[step]) for step in steps)
        fields["tokens"] = tuple(array.astype(np.int64) for array in tokens)
        fields["scores"] = tuple(_scores(arrays, f"scores_{step}", nodes[step]) for step in steps)
        fields["items"] = _whole(arrays, "items", len(parents[-1])).astype(np.int64)
    return fields


def _whole(arrays: dict[str, Any], name: str, length: int) -> Ints:
    array = arrays[name]
    if array.shape != (length,) or array.dtype.kind not in "iu":
        raise ValueError(f"{name} must be {length:,} integers, not {array.dtype} {array.shape}")
    if array.min(initial=0) < 0 or array.max(initial=0) >= 2**31:
        raise ValueError(f"{name} holds a negative or oversized number")
    return array.astype(np.int32)


def _scores(arrays: dict[str, Any], name: str, length: int) -> Floats:
    array = arrays[name]
    if array.shape != (length,) or array.dtype.kind != "f":
        raise ValueError(f"{name} must be {length:,} floats, not {array.dtype} {array.shape}")
    if not (np.isfinite(array) & (array <= 0)).all():
        raise ValueError(f"{name} holds a score that is positive or not finite")
    return array.astype(np.float32)


def _narrowed(array: Ints) -> Ints:
    return array.astype(np.min_scalar_type(array.max(initial=0)))


def _plain(array: Any) -> Any:
    """A one-element array as a Python value. Writers in other languages store text as bytes."""
    value = array.item()
    return value.decode("utf-8", errors="replace") if isinstance(value, bytes) else value

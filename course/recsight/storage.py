"""Files that are written whole or not at all, and say which format they hold."""

import json
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    # The name keeps its ending, since some writers choose their format by it.
    scratch = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@dataclass(frozen=True)
class Format:
    """A kind of stored file, and the newest version of it that this release reads."""

    name: str
    version: int

    @property
    def stamp(self) -> dict[str, Any]:
        return {"format": f"recsight {self.name}", "version": self.version}

    def check(self, header: object, path: str | Path) -> None:
        """Refuse a file of another kind, or one from a newer release."""
        if not isinstance(header, Mapping) or header.get("format") != self.stamp["format"]:
            raise ValueError(f"{path} is not a Recsight {self.name}")
        version = header.get("version")
        if not isinstance(version, int) or version < 1:
            raise ValueError(f"{path} has no valid format version")
        if version > self.version:
            raise ValueError(
                f"{path} has format version {version}, and this release reads up to "
                f"{self.version}: upgrade Recsight"
            )

    def write_json(self, path: str | Path, content: Mapping[str, Any]) -> None:
        text = json.dumps({**self.stamp, **content}, indent=1)
        with replacing(path) as scratch:
            scratch.write_text(text + "\n", encoding="utf-8")

    def read_json(self, path: str | Path) -> dict[str, Any]:
        try:
            content = json.loads(Path(path).read_bytes())
        except ValueError as error:
            raise ValueError(f"{path} is cut off or is not a Recsight {self.name}") from error
        self.check(content, path)
        return {key: value for key, value in content.items() if key not in self.stamp}


def require_same_settings(
    saved: Mapping[str, Any], wanted: Mapping[str, Any], folder: Path
) -> None:
    """Refuse to continue or overwrite a run that was made with other settings."""
    wanted = json.loads(json.dumps(wanted))  # tuples are stored as lists
    differing = sorted(key for key in {*saved, *wanted} if saved.get(key) != wanted.get(key))
    if differing:
        raise ValueError(
            f"{folder} holds a run with different {', '.join(differing)}: choose another folder"
        )

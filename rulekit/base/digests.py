"""Inputs are known by their content."""

import hashlib
import json
from pathlib import Path
from typing import Any

from rulekit.base.errors import InputError


def digest(*parts: Any) -> str:
    """The SHA-256 of contiguous arrays, bytes and anything that JSON can hold."""
    total = hashlib.sha256()
    for part in parts:
        binary = isinstance(part, bytes) or hasattr(part, "__array_interface__")
        total.update(hashlib.sha256(part if binary else json.dumps(part, sort_keys=True).encode()).digest())
    return total.hexdigest()


def files_in(path: Path) -> list[Path]:
    """The file itself, or a folder's files in name order, without hidden ones and markers such as `_SUCCESS`."""
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*") if file.is_file())
    return sorted(file for file in found if not any(part[0] in "._" for part in file.relative_to(path).parts))


def file_digest(path: Path) -> str:
    """The SHA-256 of a file, as `sha256sum` prints it, or one digest of all the files in a folder."""
    if path.is_dir():
        return digest([file_digest(file) for file in files_in(path)])
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(path, f"{error.strerror}.") from error

"""Files to bytes and text, gzipped or not."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from os import PathLike
from pathlib import Path

from rulekit.base.errors import InputError
from rulekit.base.notices import Advance

Source = str | PathLike[str]

BLOCK_BYTES = 1 << 22
MAX_FILE_BYTES = 2 << 30
MAX_LINE_BYTES = 64 << 20
MAX_EXPANSION = 200
MAX_TABLE_EXPANSION = 900  # one-hot tables are nearly all zeros, and shrink some hundred times
ANY_EXPANSION_BYTES = 64 << 20


def suffix_of(path: Source) -> str:
    """`.obo` for `HP.OBO.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def short_name(source: Source) -> str:
    """For notes. Errors give the path as it was typed."""
    return source.name if isinstance(source, Path) else str(source)


def byte_blocks(path: Source, max_expansion: int, advance: Advance | None = None) -> Iterator[bytes]:
    """A file's content in pieces, unpacked if it is gzip. `advance` is told of the bytes taken from the disk."""
    try:
        with open(path, "rb") as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            with gzip.GzipFile(fileobj=file) if packed else nullcontext(file) as stream:
                given = taken = 0
                while block := stream.read(BLOCK_BYTES):
                    given += len(block)
                    before, taken = taken, file.tell() if file.seekable() else given
                    if given > max(ANY_EXPANSION_BYTES, max_expansion * taken):
                        raise InputError(path, f"It unpacks to over {max_expansion} times its size, the limit.")
                    if advance:
                        advance(taken - before)
                    yield block
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(path, f"The gzip file is damaged or cut short ({error}).") from error
    except OSError as error:
        raise InputError(path, f"{error.strerror}.") from error


def read_bytes(path: Source) -> bytes:
    """A file's content, unpacked if it is gzip, whatever its name. At most 2 GiB."""
    too_large = InputError(path, f"It holds more than {MAX_FILE_BYTES >> 30} GiB, the limit.")
    if Path(path).is_file() and Path(path).stat().st_size > MAX_FILE_BYTES:
        raise too_large
    blocks, size = [], 0
    for block in byte_blocks(path, MAX_EXPANSION):
        blocks.append(block)
        if (size := size + len(block)) > MAX_FILE_BYTES:
            raise too_large
    return b"".join(blocks)


def decode(content: bytes, source: Source) -> str:
    """UTF-8, UTF-16 or Windows-1252 as text, without its byte-order mark. Line ends stay as they are."""
    from charset_normalizer import from_bytes

    # With no sample to judge, the first encoding that fits wins. Judging takes short UTF-8 for other things.
    match = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(source, "This is not text in UTF-8, UTF-16 or Windows-1252.")
    return text


def read_text(path: Source) -> str:
    """A file's text, with every line end as `\\n`."""
    return _unix_lines(decode(read_bytes(path), path))


def line_blocks(blocks: Iterator[bytes], source: Source) -> Iterator[bytes]:
    """The same content as pieces of UTF-8, each of whole lines that end in `\\n`."""
    rest = b""
    for number, block in enumerate(blocks):
        if number == 0 and block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            block = decode(b"".join([block, *blocks]), source).encode()  # its bytes cannot be cut at line ends
        rest += block
        if end := rest.rfind(b"\n") + 1 or rest.rfind(b"\r", 0, -1) + 1:
            yield _unix_lines(decode(rest[:end], source)).encode()
            rest = rest[end:]
        elif len(rest) > MAX_LINE_BYTES:
            raise InputError(source, f"A line is longer than {MAX_LINE_BYTES >> 20} MiB, the limit.")
    if rest:
        yield _unix_lines(decode(rest + b"\n", source)).encode()


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

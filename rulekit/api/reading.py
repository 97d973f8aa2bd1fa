"""Reading files, for ontology loaders and rule sources. Every failure is an `InputError` that names the file."""

from rulekit.data.documents import read_json, read_yaml
from rulekit.data.files import MAX_EXPANSION, byte_blocks, decode, line_blocks, read_bytes, read_text, suffix_of
from rulekit.data.formats import open_grids, read_grid
from rulekit.data.grid import Grid, find_column, name_key

__all__ = [
    "MAX_EXPANSION",
    "Grid",
    "byte_blocks",
    "decode",
    "find_column",
    "line_blocks",
    "name_key",
    "open_grids",
    "read_bytes",
    "read_grid",
    "read_json",
    "read_text",
    "read_yaml",
    "suffix_of",
]

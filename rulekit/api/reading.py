"""Reading files, for ontology loaders and rule sources. Every failure is an `InputError` that names the file."""

from rulekit.data.documents import read_json, read_yaml
from rulekit.data.files import decode, read_bytes, read_text, suffix_of
from rulekit.data.formats import read_grid
from rulekit.data.grid import Grid, find_column, name_key

__all__ = [
    "Grid",
    "decode",
    "find_column",
    "name_key",
    "read_bytes",
    "read_grid",
    "read_json",
    "read_text",
    "read_yaml",
    "suffix_of",
]

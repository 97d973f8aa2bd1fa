"""What a loader is given, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rulekit.base.errors import InputError
from rulekit.base.spec import OntologyOptions
from rulekit.data.files import decode

MAX_LEVELS = 200
"""Names in one path. Each concept's id repeats those above it, so longer paths would cost their square."""
MAX_PATH_GROWTH = 100
_FREE_PATH_CHARACTERS = 1 << 26


@dataclass(frozen=True, eq=False)
class OntologyFile:
    """One file for a loader to read."""

    path: Path
    content: bytes
    """Already unpacked if the file is gzipped."""
    options: OntologyOptions = field(default_factory=OntologyOptions)

    @cached_property
    def text(self) -> str:
        """The content, decoded."""
        return decode(self.content, self.path)

    def error(self, cause: str, place: int | str | None = None) -> InputError:
        """An error to raise, which names this file. `place` is a line number or words."""
        return InputError(self.path, cause, place)


@dataclass(eq=False)
class OntologyDraft:
    """What a file says, by id and in any order. Repeats do no harm, and every field may be left out.

    `OntologyDraft(is_a=[("Apple", "Fruit"), ("Kiwi", "Fruit")])` is a whole ontology.
    """

    is_a: list[tuple[str, str]] = field(default_factory=list)
    """(child, parent)."""
    concepts: list[str] = field(default_factory=list)
    """Declared concepts. Only those without a parent need to be listed."""
    labels: dict[str, str] = field(default_factory=dict)
    """A name to show for a concept, individual or relation."""
    translations: list[tuple[str, str, str]] = field(default_factory=list)
    """(id, language tag or "", label), where there are several labels or languages. Preferred ones first."""
    synonyms: list[tuple[str, str]] = field(default_factory=list)
    """(concept, exact synonym)."""
    aliases: list[tuple[str, str]] = field(default_factory=list)
    """(concept or relation, another id of it)."""
    prefixes: dict[str, str] = field(default_factory=dict)
    """Prefix to namespace, so that an id can be written as a CURIE or as an IRI."""
    weights: dict[str, float] = field(default_factory=dict)
    memberships: dict[tuple[str, str], float] = field(default_factory=dict)
    """By (child, parent), in (0, 1]."""
    equivalents: list[tuple[str, str]] = field(default_factory=list)
    """Pairs that are one concept."""
    obsolete: set[str] = field(default_factory=set)
    replaced_by: list[tuple[str, str]] = field(default_factory=list)
    """(obsolete term, successor)."""
    relations: list[tuple[str, str, str]] = field(default_factory=list)
    """(concept, relation, concept), for relations other than IS-A."""
    instances: list[tuple[str, str]] = field(default_factory=list)
    """(named individual, its class)."""
    imports: list[str] = field(default_factory=list)
    """Other ontologies that the file refers to. They are reported, never fetched."""
    iris: list[str] = field(default_factory=list)
    """The names by which other files import this one."""
    left_out: dict[str, InputError] = field(default_factory=dict)
    """Names that the loader left out on a guess, each with the error to raise if an unmatched item has that name."""
    merge_cycles: bool = False
    """Whether an IS-A cycle means that its members are equivalent, as in OWL. Otherwise it is an error."""
    lines: Sequence[int] = ()
    """The line of each entry of `is_a`, for the message about a cycle."""
    paths: bool = False
    """Whether concepts are whole paths. `add_path` sets it."""
    levels: Sequence[str] = ()
    """The names of the level columns, from the top."""
    source: str = "The ontology"
    """What messages call it. The host fills in the file's name."""
    _path_room: int = field(default=_FREE_PATH_CHARACTERS, init=False, repr=False)

    def add_under(self, parent: str | None, name: str) -> str:
        """Add a concept that is known by its whole path, and return its id."""
        step = f'"{name}"' if " > " in name else name
        concept = step if parent is None else f"{parent} > {step}"
        if concept not in self.labels:
            self._path_room += MAX_PATH_GROWTH * len(name) - len(concept)
            if self._path_room < 0:
                raise InputError(
                    self.source, f"Its paths are past the limit of {MAX_PATH_GROWTH} times its names' length."
                )
            self.paths = True
            self.labels[concept] = name
            if parent is None:
                self.concepts.append(concept)
            else:
                self.is_a.append((concept, parent))
        return concept

    def add_path(self, names: Sequence[str], line: int | None = None) -> str:
        """Add `names`, from the top, each under the one before. Returns the id of the last."""
        if len(names) > MAX_LEVELS:
            raise InputError(self.source, f"A path of {len(names):,} levels is past the limit of {MAX_LEVELS}.", line)
        concept = self.add_under(None, names[0])
        for name in names[1:]:
            concept = self.add_under(concept, name)
        return concept

"""The run specification. The command line's options, `rulekit.rank`'s keywords and a study's keys all come from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, Self

from rulekit.base import values
from rulekit.base.errors import UsageError, suggestion
from rulekit.base.values import Support

DEFAULT_CONFIDENCE = Fraction(1, 10)
DEFAULT_MAX_RULES = 10_000_000
_OTHER_SPELLINGS = {
    "measure": "measures",
    "plugin": "plugins",
    "weights": "weight",
    "relations": "relation",
    "ontologies": "ontology",
}


def option(
    convert: Callable[[Any], Any],
    metavar: str,
    help: str,
    default: Any = None,
    *,
    repeat: Literal["list", "pairs", None] = None,
    flag: str | None = None,
) -> Any:
    """A field with its check and its command-line form. An empty `metavar` makes a switch."""
    metadata = {"convert": convert, "metavar": metavar, "help": help, "repeat": repeat, "flag": flag}
    if repeat:
        return field(default_factory=tuple if repeat == "list" else dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def _texts(metavar: str, help: str) -> Any:
    return option(values.several(values.text), metavar, help, repeat="list")


@dataclass(frozen=True, kw_only=True, eq=False)
class Options:
    """A group of settings, built from what the user typed by `of`."""

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """Check and convert settings. `None` leaves a setting at its default."""
        known = {entry.name: entry for entry in fields(cls)}
        checked = {}
        for key, value in settings.items():
            name = cls.field_name(key)
            if value is not None:
                try:
                    checked[name] = known[name].metadata["convert"](value)
                except (ValueError, TypeError) as error:
                    raise UsageError(f"{cls.flag(name)} {error}.") from error
        return cls(**checked)

    @classmethod
    def field_name(cls, key: str) -> str:
        """The field that a key means: `min-support` and `min_support` are one, as are `measure` and `measures`."""
        name = str(key).replace("-", "_")
        name = _OTHER_SPELLINGS.get(name, name)
        known = [entry.name for entry in fields(cls)]
        if name not in known:
            raise UsageError(f'Unknown setting "{key}".{suggestion(name, known)}')
        return name

    @classmethod
    def flag(cls, name: str) -> str:
        """A field's name on the command line."""
        entry = next(entry for entry in fields(cls) if entry.name == name)
        return entry.metadata["flag"] or "--" + name.replace("_", "-")

    def settings(self, *groups: type["Options"]) -> dict[str, Any]:
        """The settings that differ from their defaults, as JSON; only those of `groups` if any are named."""
        chosen = {entry.name: entry for group in groups or [type(self)] for entry in fields(group)}
        spelt = {name: values.spelling(getattr(self, name)) for name in chosen}
        return {name: value for name, value in spelt.items() if value not in (chosen[name].default, [], {})}


@dataclass(frozen=True, kw_only=True, eq=False)
class DataOptions(Options):
    """Data"""

    data: tuple[Any, ...] = option(
        values.data_inputs, "DATA", "Data files of one shape, or a folder of them.", repeat="list", flag="DATA"
    )
    data_url: str | None = option(values.text, "URL", "Read the data from this database instead.")
    query: str | None = option(values.text, "SQL", "The query for --data-url.")
    layout: str | None = option(
        values.choice("basket", "long", "table", "onehot"), "LAYOUT", "basket, long, table or onehot."
    )
    separator: str | None = option(str, "CHARACTER", "What separates cells, where that is not plain.")
    sheet: str | None = option(values.text, "NAME", "The sheet of an Excel file.")
    basket_column: str | None = option(values.text, "COLUMN", "Long layout: the column of basket ids.")
    item_column: str | None = option(values.text, "COLUMN", "Long layout: the column of items.")
    columns: tuple[str, ...] | None = option(values.names, "A,B,C", "Column names for a table without a header.")
    where: tuple[str, ...] = _texts("CONDITION", "Keep the rows with, say, quantity>0 or aspect=P.")
    drop: tuple[str, ...] = _texts("COLUMN", "Ignore a column.")
    missing: tuple[str, ...] = _texts("TEXT", "Cell text that means missing, besides empty cells.")
    bins: dict[str, str] = option(
        values.assignments(values.bin_rule), "COLUMN=CUTS", "Bin a column: age=30,50, age=q4, age=none.", repeat="pairs"
    )
    domains: Any = option(values.path_or_mapping, "FILE", "YAML: each attribute's declared values.")


@dataclass(frozen=True, kw_only=True, eq=False)
class OntologyOptions(Options):
    """Ontology"""

    ontology: tuple[Any, ...] = option(
        values.several(values.location), "FILE|NAME", "The ontology. Repeat to merge files.", repeat="list"
    )
    levels: tuple[str, ...] | None = option(values.names, "A,B,C", "Ontology table: its level columns, from the top.")
    id_column: str | None = option(values.text, "COLUMN", "Ontology table: the column of concepts.")
    parent_column: str | None = option(values.text, "COLUMN", "Ontology table: the column of their parents.")
    label_column: str | None = option(values.text, "COLUMN", "Ontology table: the column of names to show.")
    language: str = option(values.text, "TAG", "The language of the labels to show. Default: en.", "en")
    relation: dict[str, float] = option(
        values.assignments(values.positive, default=1),
        "NAME[=WEIGHT]",
        "A relation to walk besides IS-A, such as part_of=2.",
        repeat="pairs",
    )
    weight: dict[str, float] = option(
        values.assignments(values.positive), "CONCEPT=W", "A concept's weight, over the ontology's own.", repeat="pairs"
    )
    map: Any = option(values.path_or_mapping, "FILE", "A two-column table from items to concepts.")


@dataclass(frozen=True, kw_only=True, eq=False)
class SideOptions(Options):
    """Narrowing"""

    antecedent: tuple[str, ...] = _texts("X", "The antecedent holds only this item, attribute or concept.")
    consequent: tuple[str, ...] = _texts("X", "The consequent holds only this item, attribute or concept.")
    involving: tuple[str, ...] = _texts("X", "Some item of the rule is this one, or under this concept.")


@dataclass(frozen=True, kw_only=True, eq=False)
class MiningOptions(Options):
    """Rules"""

    rules: Any = option(values.location, "FILE|NAME", "Rank these rules instead of mining.")
    source: Any = option(values.component, "NAME[:k=v,…]", "frequent (default), attributes, or a plugin's source.")
    min_support: Support | None = option(values.support, "X", "0.01, 1% or a count. Default: chosen and reported.")
    min_confidence: Fraction | None = option(values.share, "X", "Default: 0.1.")
    max_length: int | None = option(values.whole(2), "N", "Items in a rule. Default: any with a support, else 4.")
    max_consequent: int | None = option(values.whole(1), "N", "Items in a consequent. Default: 1.")
    max_rules: int = option(values.whole(1), "N", "Stop past this many rules. Default: 10,000,000.", DEFAULT_MAX_RULES)
    min_du: Fraction | None = option(values.share, "X", "Keep rules with at least this DU.")
    exclude: tuple[str, ...] = _texts("X", "Leave out an item, or all under a concept.")
    level: str | None = option(values.text, "N|NAME", "Replace items by their ancestors at this depth or level.")
    propagate: bool = option(values.flag, "", "A record also holds the ancestors of its items.", False)
    non_redundant: bool = option(values.flag, "", "Drop rules that a shorter antecedent predicts as well.", False)
    holdout: Fraction | None = option(values.proper_share, "SHARE", "Test the rules on this share of the records.")
    seed: int = option(values.whole(0), "N", "Seeds the holdout. Default: 0.", 0)


@dataclass(frozen=True, kw_only=True, eq=False)
class DistanceOptions(Options):
    """Distance"""

    distance: Any = option(values.component, "NAME[:k=v,…]", "Between concepts. Default: weighted.", "weighted")
    set_distance: Any = option(values.component, "NAME[:k=v,…]", "Between sides. Default: hausdorff.", "hausdorff")


@dataclass(frozen=True, kw_only=True, eq=False)
class ScoringOptions(Options):
    """Scores and order"""

    measures: tuple[Any, ...] = option(
        values.several(values.component), "NAME[:k=v,…]", "Add a column.", repeat="list", flag="--measure"
    )
    by: Any = option(values.component, "COLUMN|MEASURE", "Order by this, best first.")
    reverse: bool = option(values.flag, "", "Worst first.", False)
    plugins: tuple[Any, ...] = option(
        values.several(values.location), "FILE.py", "Load a plugin file.", repeat="list", flag="--plugin"
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Spec(ScoringOptions, DistanceOptions, SideOptions, MiningOptions, OntologyOptions, DataOptions):
    """Everything that decides a run's result, and its name."""

    name: str | None = option(values.text, "NAME", "Names the run.")

    def __post_init__(self) -> None:
        if self.data and self.data_url:
            raise UsageError("Give data files or --data-url, not both.")
        if bool(self.data_url) != bool(self.query):
            raise UsageError("--data-url and --query go together.")
        if self.rules is not None and self.source is not None:
            raise UsageError("Give --rules or --source, not both.")
        if self.name is not None and (self.name in ("", "latest") or self.name.isdecimal()):
            raise UsageError(f'--name cannot be "{self.name}": numbers and "latest" already name runs.')

    @property
    def has_data(self) -> bool:
        return bool(self.data or self.data_url)


@dataclass(frozen=True, kw_only=True, eq=False)
class OutputOptions(Options):
    """Output"""

    top: int | None = option(values.whole(0), "N", "Rows to output. Default: 20, or all with --output.")
    all: bool = option(values.flag, "", "Output every rule.", False)
    hide: tuple[str, ...] = option(
        values.several(values.choice("known", "interesting", "spurious")),
        "VERDICT",
        "Leave out rules reviewed as known, interesting or spurious.",
        repeat="list",
    )
    format: str | None = option(values.text, "FORMAT", "table, csv, json, or a plugin's output.")
    output: Path | None = option(values.path, "FILE", "Write to a .csv, .json, .parquet, .xlsx or .html file.")

    def __post_init__(self) -> None:
        if self.all and self.top is not None:
            raise UsageError("Give --top or --all, not both.")


@dataclass(frozen=True, kw_only=True, eq=False)
class MovedData(Options):
    """Data"""

    data: tuple[Any, ...] = option(
        values.data_inputs, "FILE", "The run's data, where a measure needs it and it has moved.", repeat="list"
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class View(OutputOptions, ScoringOptions, SideOptions, MovedData):
    """How to show a stored run."""

"""`rulekit ontology info`, `distance` and `add`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulekit.base.notices import note, plural
from rulekit.base.spec import DistanceOptions, OntologyOptions
from rulekit.cli.listing import print_record
from rulekit.cli.options import Db, Format, Plugins, with_options

if TYPE_CHECKING:
    from rulekit.library import LoadedOntology

Sources = Annotated[
    list[str], typer.Argument(metavar="FILE|NAME...", help="A file or a stored name. Several are merged.")
]


def _load(sources: list[str], db: Db, plugins: Plugins, settings: dict[str, Any]) -> "LoadedOntology":
    from rulekit.library import load_ontology

    return load_ontology(*sources, *settings.pop("ontology") or (), db=db, plugins=plugins, **settings)


@with_options(OntologyOptions, without=["map"])
def info(sources: Sources, db: Db = None, format: Format = "table", plugins: Plugins = None, **settings: Any) -> None:
    """Show an ontology's size and depth, and the languages, levels and relations that it offers."""
    ontology = _load(sources, db, plugins, settings)
    names = {id: name for name, id in sorted(ontology.relation_names.items(), key=_readability)}
    offered = {
        "individuals": len(ontology.individuals),
        "languages": sorted(filter(None, ontology.translations)),
        "levels": list(ontology.levels),
        "relations": sorted(names.get(id, id) for id in ontology.relations),
    }
    shown = {key: value for key, value in offered.items() if value or format != "table"}
    print_record(ontology.summary() | shown, format)


def _readability(entry: tuple[str, str]) -> tuple[bool, ...]:
    """`part_of` is better than `part of`, which is better than BFO:0000050."""
    name, id = entry
    return name != id, not name[-1:].isdigit(), " " not in name


@with_options(OntologyOptions, DistanceOptions, without=["map", "set_distance"])
def distance(
    sources: Sources,
    a: Annotated[str, typer.Argument(metavar="A", help="A concept's id, label or synonym.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another.")],
    db: Db = None,
    plugins: Plugins = None,
    **settings: Any,
) -> None:
    """Print the distance between two concepts."""
    chosen = DistanceOptions.of({"distance": settings.pop("distance")}).distance
    print(repr(_load(sources, db, plugins, settings).distance(a, b, chosen)).removesuffix(".0"))


@with_options(OntologyOptions, without=["map"])
def add(
    sources: Sources,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Adding to a name again makes its next version.")],
    description: Annotated[
        str, typer.Option("--message", "--description", "-m", metavar="TEXT", help="What it is, or what changed.")
    ] = "",
    db: Db = None,
    plugins: Plugins = None,
    **settings: Any,
) -> None:
    """Store an ontology under a name, for --ontology NAME or NAME@VERSION."""
    from rulekit.store import open_store

    ontology = _load(sources, db, plugins, settings)
    with open_store(db, create=True) as store:
        version = store.add_ontology(ontology, name, description)
        note(f"Stored {plural(ontology.summary()['concepts'], 'concept')} in {store}.")
    print(f"{name}@{version}")


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Inspect and store ontologies.", no_args_is_help=True)
    for command in (info, distance, add):
        group.command()(command)
    app.add_typer(group, name="ontology")

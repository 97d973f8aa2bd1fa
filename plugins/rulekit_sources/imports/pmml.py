"""PMML association models: rules refer to item sets, and item sets to items."""

from collections.abc import Iterable, Mapping
from xml.parsers import expat

from rulekit.api import InputError
from rulekit_sources.imports.listing import Listing, Origin, distinct, excerpt, split_sides

_DEEPEST = 200


def read_pmml(texts: Iterable[str], source: str) -> Listing:
    model = _Model(source)
    try:
        for text in texts:
            model.parser.Parse(text)
        model.parser.Parse("", True)
    except expat.ExpatError as error:
        raise InputError(source, f"The XML is broken: {expat.ErrorString(error.code)}.", error.lineno) from error
    if not model.found:
        raise InputError(source, "This XML holds no PMML AssociationModel, so it is not a file of rules.")
    return model.listing()


class _Model:
    def __init__(self, source: str) -> None:
        self.source, self.found, self.depth = source, False, 0
        self.records: str | None = None
        self.items: dict[str, Mapping[str, str]] = {}
        self.members: dict[str, list[str]] = {}
        self.supports: dict[str, str | None] = {}
        self.open_set: list[str] = []
        self.rules: dict[str, list[str | None]] = {
            name: [] for name in ("antecedent", "consequent", "support", "confidence", "lift")
        }
        self.lines: list[int] = []
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.EntityDeclHandler = lambda *_: self._refuse("PMML has no use for entities, and none is expanded.")

    def _refuse(self, cause: str) -> None:
        raise InputError(self.source, cause, self.parser.CurrentLineNumber)

    def _end(self, _: str) -> None:
        self.depth -= 1

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            self._refuse(f"Elements are nested more than {_DEEPEST} deep.")
        try:
            self._record(tag.rpartition(":")[2], attributes)
        except KeyError as lacking:
            self._refuse(f"<{tag}> lacks its attribute {lacking}.")

    def _record(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "AssociationRule":
            for name, column in self.rules.items():
                column.append(attributes[name] if name in ("antecedent", "consequent") else attributes.get(name))
            self.lines.append(self.parser.CurrentLineNumber)
        elif tag == "ItemRef":
            self.open_set.append(attributes["itemRef"])
        elif tag == "Itemset":
            self._refuse_repeat(tag, attributes["id"], self.members)
            self.open_set = self.members[attributes["id"]] = []
            self.supports[attributes["id"]] = attributes.get("support")
        elif tag == "Item":
            self._refuse_repeat(tag, attributes["id"], self.items)
            self.items[attributes["id"]] = {**attributes, "value": attributes["value"]}
        elif tag == "AssociationModel":
            if self.found:
                self._refuse("This is a second AssociationModel. Keep one model in a file.")
            self.found = True
            self.records = attributes.get("numberOfTransactions")

    def _refuse_repeat(self, tag: str, key: str, known: Mapping[str, object]) -> None:
        if key in known:
            self._refuse(f"Two <{tag}> elements have the id {excerpt(key)}.")

    def _names(self) -> dict[str, str]:
        """Items of several fields are `field=value`, as in a table."""
        several = len({item.get("field") for item in self.items.values()}) > 1
        return {
            key: f"{item['field']}={item.get('category', item['value'])}"
            if several and "field" in item
            else item["value"]
            for key, item in self.items.items()
        }

    def listing(self) -> Listing:
        origin, names = Origin(self.source, self.lines.__getitem__), self._names()

        def items_of(key: str) -> list[str]:
            try:
                return [names[item] for item in self.members[key]]
            except KeyError as unknown:
                what = "Item" if key in self.members else "Itemset"
                raise ValueError(f"The rule needs the <{what}> with id {unknown}, which the file lacks.") from None

        x, y = self.rules.pop("antecedent"), self.rules.pop("consequent")
        figures: dict[str, object] = dict(self.rules)
        for name, keys in (("x_support", x), ("y_support", y)):
            figures[name] = list(map(self.supports.get, keys))  # type: ignore[arg-type]
        if self.records not in (None, "0"):  # some writers put 0 for unknown
            figures["n"] = [self.records] * len(x)
        return Listing("PMML", origin, split_sides(*distinct(x + y), items_of, origin), figures)

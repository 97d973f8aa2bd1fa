"""The descriptors of all plugins, by role and name."""

from collections.abc import Iterable
from copy import copy
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar, cast

import pluggy

from rulekit.base.errors import PluginError, RulekitError, UsageError, unknown
from rulekit.base.notices import logger
from rulekit.contract import hooks
from rulekit.contract.bound import Bound, one_line, place_in_plugin
from rulekit.contract.descriptors import Descriptor
from rulekit.host.parameters import checked_parameters, split_label
from rulekit.host.plugins import Plugin, plugin_from_file

D = TypeVar("D", bound=Descriptor)
Offer = tuple[Plugin, Descriptor]

HOOK_NAMES = tuple(name for name in vars(hooks) if name.startswith("rulekit_"))


class Host:
    """The installed plugins, and then `extra`: plugin files, modules, or descriptors made in Python."""

    def __init__(self, extra: Iterable[Any] = ()) -> None:
        self.offers: list[Offer] = list(_installed_offers())
        self.used: dict[str, Plugin] = {}
        """The plugins whose descriptors were bound, for a run to record."""
        for source in dict.fromkeys(extra):
            # An author's edited file takes the place of the installed copy.
            module = source.stem if isinstance(source, Path) else getattr(source, "__name__", None)
            self.offers = [offer for offer in self.offers if not (offer[0].entry_point and offer[0].name == module)]
            self.offers += _extra_offers(source, self.offers)

    def copy(self) -> "Host":
        """The same plugins, for a use that a run need not record."""
        other = copy(self)
        other.used = {}
        return other

    @property
    def plugins(self) -> dict[str, Plugin]:
        return {plugin.name: plugin for plugin, _ in self.offers}

    def all(self, role: type[D]) -> list[D]:
        return [descriptor for _, descriptor in self.offers if isinstance(descriptor, role)]

    def find(self, role: type[D], name: str) -> D:
        return cast(D, self._offer(role, name)[1])

    def bind(self, role: type[D], choice: Any) -> Bound[D]:
        """Check `NAME[:k=v,…]`, or take a descriptor or a plain function as it is."""
        if isinstance(choice, str):
            label, (name, given) = choice, split_label(choice)
            plugin, descriptor = self._offer(role, name)
        else:
            descriptor = choice if isinstance(choice, Descriptor) else role(_function_name(choice), choice)
            if not isinstance(descriptor, role):
                raise UsageError(f'"{descriptor.name}" is a {descriptor.role}, not a {role.role}.')
            label, given = descriptor.name, {}
            owners = (plugin for plugin, offered in self.offers if offered is descriptor)
            plugin = next(owners, Plugin(f"<{label}>", descriptor.function))
        self.used[plugin.name] = plugin
        return Bound(cast(D, descriptor), label, plugin.name, checked_parameters(descriptor, given, self.find))

    def _offer(self, role: type[Descriptor], name: str) -> Offer:
        of_role = [offer for offer in self.offers if isinstance(offer[1], role)]
        named = [offer for offer in of_role if offer[1].name == name]
        if not named:
            raise unknown(role.role, name, {descriptor.name for _, descriptor in of_role})
        if len(named) > 1:
            raise _clash(*named[:2])
        self.used[named[0][0].name] = named[0][0]
        return named[0]


@cache
def _installed_offers() -> tuple[Offer, ...]:
    """Each entry point is loaded on its own, so that a broken one is named and the rest work."""
    offers: list[Offer] = []
    for entry in sorted(entry_points(group=hooks.PROJECT), key=lambda entry: entry.value):
        try:
            offers += _offers_of(Plugin(entry.module, entry.load(), entry))
        except (Exception, SystemExit) as error:
            logger.warning(
                f"The plugin {entry.module} failed to load and is left out: {one_line(error)}{place_in_plugin(error)}"
            )
            logger.debug("", exc_info=True)
    return tuple(offers)


def _extra_offers(source: Any, earlier: list[Offer]) -> list[Offer]:
    """A plugin that the user asked for by name must load."""
    name = source.name if isinstance(source, Path | Descriptor) else getattr(source, "__name__", repr(source))
    try:
        if isinstance(source, Descriptor):
            offers: list[Offer] = [(Plugin(f"<{name}>", source.function), source)]
        else:
            offers = _offers_of(plugin_from_file(source) if isinstance(source, Path) else Plugin(name, source))
    except RulekitError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(f"The plugin {name} failed to load: {one_line(error)}{place_in_plugin(error)}") from error
    if not offers:
        raise PluginError(f"The plugin {name} offers nothing. Mark a hook with @hookimpl: {', '.join(HOOK_NAMES)}.")
    taken = {(offer[1].role, offer[1].name): offer for offer in earlier}
    for offer in offers:
        if (first := taken.setdefault((offer[1].role, offer[1].name), offer)) is not offer:
            raise _clash(first, offer)
    _check_apart(offers[0][0], {plugin for plugin, _ in earlier})
    return offers


def _check_apart(plugin: Plugin, others: Iterable[Plugin]) -> None:
    """A run records its plugins by name, and Python holds one module of a name."""
    for other in others:
        if plugin.name == other.name and not plugin.name.startswith("<"):
            raise PluginError(f"Two plugins are named {plugin.name}. Rename one.")
        for name, helper in plugin.helpers.items():
            if other.helpers.get(name, helper) != helper:
                raise PluginError(
                    f'The plugins {other.name} and {plugin.name} import different modules named "{name}". Rename one.'
                )


def _offers_of(plugin: Plugin) -> list[Offer]:
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    manager.register(plugin.namespace, plugin.name)
    for caller in manager.get_hookcallers(plugin.namespace) or ():
        if caller.name not in HOOK_NAMES:
            raise NameError(unknown("hook", caller.name, HOOK_NAMES))
    offers = []
    for hook in HOOK_NAMES:
        for result in getattr(manager.hook, hook)():
            for descriptor in [result] if isinstance(result, Descriptor) else result:
                if not isinstance(descriptor, Descriptor):
                    raise TypeError(f"{hook} must yield descriptors, such as Measure(name, function): {descriptor!r}")
                offers.append((plugin, descriptor))
    return offers


def _clash(first: Offer, second: Offer) -> PluginError:
    what = f'{first[1].role} "{first[1].name}"'
    return PluginError(f"The plugins {first[0].name} and {second[0].name} both offer the {what}. Rename one.")


def _function_name(function: Any) -> str:
    return str(getattr(getattr(function, "func", function), "__name__", type(function).__name__)).strip("<>")

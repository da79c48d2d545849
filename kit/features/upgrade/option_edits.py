"""The edits that rename, move or delete an option which the target version no longer has."""

from msgspec.structs import replace

from kit.catalog_data.upgrades import (
    GROUPS_OF_OTHER_SERVERS,
    IDLE_OPTIONS,
    RENAMED_MEMBERS,
    VALUE_PREFIXES,
)
from kit.features.upgrade.rewriting.edits import Edits, replaced, together
from kit.features.upgrade.rewriting.properties import in_style_of, renamed_key, without_key
from kit.features.upgrade.rewriting.steps import (
    renamed_step,
    step_with,
    step_without,
    without_parameter,
)
from kit.features.upgrade.rewriting.yaml_entries import is_yaml
from kit.routes.model import Dsl
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.bound_property import BoundProperty
from kit.semantics.setting import Setting
from kit.spellings import folded

Holder = BoundEndpoint | BoundProperty | Visit
"""Where an option is set."""


def removed_option_edits(setting: Setting, holder: Holder, name: str | None) -> Edits:
    """`name` is the option's new name, or the whole key if it has moved to another group."""
    option = setting.option.name
    if isinstance(holder, Visit) and folded(setting.name.value) != folded(option):
        return ()  # The key isn't written beside its value.
    if (setting.owner.name, option) in IDLE_OPTIONS:
        return _deleted(setting, holder)
    if isinstance(holder, Visit) and option == "inheritErrorHandler":
        return _moved_to_failover(setting, holder)
    if isinstance(holder, Visit) and holder.step.name == "transform":
        # Its data types have moved to a step of their own. In Java that is a renamed method.
        is_java = holder.file.dsl is Dsl.JAVA
        return () if is_java else renamed_step(holder, RENAMED_MEMBERS["transform"])
    if name is None or name.startswith(GROUPS_OF_OTHER_SERVERS) or _is_set(name, holder):
        return ()

    edits = _renamed(setting, holder, name)
    # Only the reifier of a step takes a bean's name without a `#` for a reference.
    is_bare = option.endswith("Ref") and not setting.value.value.startswith("#")
    if is_bare and not isinstance(holder, Visit):
        takes_sign = isinstance(holder, BoundProperty) and not is_yaml(setting.value.source)
        return (
            together(edits, replaced(setting.value, f"#{setting.value.value}"))
            if takes_sign
            else ()
        )
    if prefix := VALUE_PREFIXES.get(option):
        return together(edits, replaced(setting.value, prefix + setting.value.value))
    return edits


def _renamed(setting: Setting, holder: Holder, name: str) -> Edits:
    if isinstance(holder, BoundProperty):
        key, written = holder.entry.key.value, setting.name.value
        name = in_style_of(written, name)
        return renamed_key(holder.entry, name if "." in name else key.removesuffix(written) + name)
    # In Java the option is a method, whose name only the jars can show.
    visit = holder if isinstance(holder, Visit) else None
    return () if visit and visit.file.dsl is Dsl.JAVA else replaced(setting.name, name)


def _is_set(name: str, holder: Holder) -> bool:
    """Whether the successor has a value too, as it does if two options were merged into it."""
    if isinstance(holder, Visit):
        return sum(each.startswith(name) for each in holder.step.options) > 1
    return isinstance(holder, BoundEndpoint) and holder.value_of(name) is not None


def _deleted(setting: Setting, holder: Holder) -> Edits:
    if isinstance(holder, BoundProperty):
        return without_key(holder.entry)
    if isinstance(holder, Visit):
        return step_without(holder, setting.name)
    return without_parameter(holder, setting.name)


def _moved_to_failover(setting: Setting, visit: Visit) -> Edits:
    """Only the failover load balancer ever used this option."""
    removal = step_without(visit, setting.name)
    for child in visit.step.children:
        if child.name.startswith("failover"):
            balancer = replace(visit, step=child)
            return together(removal, step_with(balancer, setting.option.name, setting.value.value))
    return removal

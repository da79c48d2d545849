"""How Maven is run in a project: the properties and profiles of `.mvn/maven.config`."""

import re
from functools import lru_cache

from kit.maven.pom import Pom, Profile, Section
from kit.record import Record

_USUAL_JDK = 17
_LATEST_JDK = 25


class Invocation(Record, frozen=True):
    properties: tuple[tuple[str, str], ...] = ()
    profiles: frozenset[str] = frozenset()
    """A profile that is switched off has a `!` before it."""

    on_other_machine: bool = False
    """Activates the profiles that need a newer JDK, an operating system or a file."""

    def sections(self, pom: Pom) -> list[Section]:
        """Returns the sections of the active profiles and of the POM, the dominant one first."""
        return _with_profiles(self, pom) if pom.profiles else [pom.section]

    def activates(self, profile: Profile) -> bool:
        conditions = []
        if profile.property_name:
            conditions.append(self._has_property(profile.property_name, profile.property_value))
        if profile.jdk:
            jdk = _LATEST_JDK if self.on_other_machine else _USUAL_JDK
            conditions.append(_is_in(jdk, profile.jdk))
        if profile.on_some_machines:
            conditions.append(self.on_other_machine)
        return profile.id in self.profiles or (bool(conditions) and all(conditions))

    def _has_property(self, name: str, expected: str) -> bool:
        value = dict(self.properties).get(name.removeprefix("!"))
        if expected:
            return (value == expected.removeprefix("!")) != expected.startswith("!")
        return bool(value) != name.startswith("!")


@lru_cache(maxsize=4096)  # The modules of a build share their parents.
def _with_profiles(invocation: Invocation, pom: Pom) -> list[Section]:
    allowed = [each for each in pom.profiles if f"!{each.id}" not in invocation.profiles]
    active = list(filter(invocation.activates, allowed))
    active = active or [profile for profile in allowed if profile.by_default]
    return [*(profile.section for profile in reversed(active)), pom.section]


def _is_in(jdk: int, wanted: str) -> bool:
    bounds = re.match(r"[\[(]\s*(\d{0,3})[^,]*,\s*(\d{0,3})[^\])]*([\])])", wanted)
    if not bounds:
        return str(jdk).startswith(wanted.removeprefix("!")) != wanted.startswith("!")
    return int(bounds[1] or 0) <= jdk < int(bounds[2] or 999) + (bounds[3] == "]")


def parse_maven_config(text: str) -> Invocation:
    text = re.sub(r"(?m)^#.*|[\"']", "", text)
    definitions = re.findall(r"(?<!\S)(?:-D|--define[\s=])\s*([^\s=]+)(=\S*)?", text)
    profiles = re.findall(r"(?<!\S)(?:-P|--activate-profiles[\s=])\s*(\S+)", text)
    return Invocation(
        tuple((name, value[1:] if value else "true") for name, value in definitions),
        frozenset(
            re.sub("^-", "!", name).lstrip("+?") for names in profiles for name in names.split(",")
        ),
    )

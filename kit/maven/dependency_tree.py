"""The transitive dependencies of a model, as Maven mediates them."""

from concurrent.futures import ThreadPoolExecutor
from functools import cmp_to_key

from msgspec.structs import replace

from kit.errors import UnavailableError
from kit.maven.model import Key, Model
from kit.maven.model_reader import MAX_NESTING, ModelReader
from kit.maven.pom import Declaration

MAX_ARTIFACTS = 5000

_WIDEST_FIRST = ("compile", "runtime", "provided", "system", "test")

Management = dict[Declaration, dict[Key, Declaration]]
"""What a POM and each of its BOMs manage, the one that wins first. Merging them would be slow."""


class DependencyTree:
    """`artifacts` is all that could be found, and `problems` says what is missing from it."""

    def __init__(self, root: Model, reader: ModelReader, highest_wins: bool = False) -> None:
        """The nearest version of an artifact wins in Maven, and the highest in Gradle."""
        self.problems: list[str] = []
        self.unresolved: list[Declaration] = []
        """The artifacts whose own POM can't be had. Each is one of the problems."""

        self._reader = reader
        self._managements: dict[Declaration, Management] = {}
        self._raised: dict[Key, str] = {}

        self._resolve(root)
        while highest_wins and self._raise_versions():
            self._resolve(root)

    @property
    def artifacts(self) -> list[Declaration]:
        """The direct ones first. Each has the line of the direct one that brings it in."""
        scopes = {key: self._chosen[key].scope for key in self._direct}
        pending = list(self._direct)
        while pending:
            parent = pending.pop()
            for child in self._children.get(parent, ()):
                if child.key in self._direct:
                    continue
                scope = max(scopes[parent], child.scope, key=_narrowness)
                if child.key not in scopes or _narrowness(scope) < _narrowness(scopes[child.key]):
                    scopes[child.key] = scope
                    pending.append(child.key)
        return [replace(each, scope=scopes[key]) for key, each in self._chosen.items()]

    def _resolve(self, root: Model) -> None:
        management = self._management(root)
        level = [_filled(each, management) for each in root.dependencies]
        self._direct = {each.key for each in level}
        self._chosen: dict[Key, Declaration] = {}
        self._children: dict[Key, list[Declaration]] = {}
        self._asked: dict[Key, set[str]] = {}

        # A first run is all waiting for small downloads.
        with ThreadPoolExecutor(8) as pool:
            while level:
                new = [each for each in map(self._choose, level) if each]
                if len(self._chosen) > MAX_ARTIFACTS:
                    self.problems.append(f"it has more than {MAX_ARTIFACTS} dependencies")
                    return

                unread = (each for each in new if not self._reader.has_read(each))
                reads = {each: pool.submit(self._model, each) for each in unread}
                level = []
                for parent in new:
                    model = reads[parent].result() if parent in reads else self._model(parent)
                    if isinstance(model, str):
                        self.problems.append(model)
                        self.unresolved.append(parent)
                    elif model:
                        self._children[parent.key] = self._brought_by(parent, model, management)
                        level += self._children[parent.key]

    def _choose(self, wanted: Declaration) -> Declaration | None:
        self._asked.setdefault(wanted.key, set()).add(wanted.version)
        if wanted.key in self._chosen:
            return None
        version = self._raised.get(wanted.key, wanted.version)
        self._chosen[wanted.key] = replace(wanted, version=version)
        return self._chosen[wanted.key]

    def _raise_versions(self) -> bool:
        from jgo.maven import compare_versions

        before = dict(self._raised)
        for key, versions in self._asked.items():
            exact = {each for each in (*versions, before.get(key, "")) if each[:1].isdigit()}
            if len(versions) > 1 and exact:
                self._raised[key] = max(sorted(exact), key=cmp_to_key(compare_versions))
        return self._raised != before

    def _model(self, wanted: Declaration) -> Model | str | None:
        """A text says why there is none."""
        if wanted.scope == "system" or ("*", "*") in wanted.exclusions:
            return None
        try:
            return self._reader.artifact(wanted)
        except UnavailableError as error:
            return str(error)

    def _brought_by(
        self, parent: Declaration, model: Model, overrides: Management
    ) -> list[Declaration]:
        management = self._management(model)
        children = []
        for written in model.dependencies:
            child = _filled(written, management)
            if child.scope not in ("compile", "runtime") or child.optional == "true":
                continue
            if any(
                group in ("*", child.group) and artifact in ("*", child.artifact)
                for group, artifact in parent.exclusions
            ):
                continue

            # The root's management overrides what a transitive dependency declares.
            override = _managed(child, overrides)
            children.append(
                replace(
                    child,
                    version=override.version or child.version,
                    scope=override.scope or child.scope,
                    exclusions=tuple({*parent.exclusions, *child.exclusions, *override.exclusions}),
                    line=parent.line,
                )
            )
        return children

    def _management(self, model: Model, depth: int = 0) -> Management:
        if model.project in self._managements:
            return self._managements[model.project]

        management = self._managements[model.project] = {model.project: model.managed}
        if model.gap and model.gap.reason:
            self.problems.append(model.gap.reason)
        if depth > MAX_NESTING:
            self.problems.append(f"its BOMs are nested more than {MAX_NESTING} deep")
            return management

        for bom in model.imports:
            try:
                management |= self._management(self._reader.artifact(bom), depth + 1)
            except UnavailableError as error:
                self.problems.append(str(error))
        return management


def _managed(written: Declaration, management: Management) -> Declaration:
    key = written.key
    for managed in management.values():
        if key in managed:
            return managed[key]
    return written


def _filled(written: Declaration, management: Management) -> Declaration:
    managed = _managed(written, management)
    version = written.version or managed.version
    return replace(
        written,
        version=version if "," in version else version.strip("[]"),
        scope=written.scope or managed.scope or "compile",
        exclusions=written.exclusions or managed.exclusions,
    )


def _narrowness(scope: str) -> int:
    return _WIDEST_FIRST.index(scope) if scope in _WIDEST_FIRST else 0

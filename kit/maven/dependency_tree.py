"""The transitive dependencies of a model, as Maven mediates them."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cmp_to_key

from msgspec.structs import replace

from kit.errors import UnavailableError
from kit.maven.model import Model
from kit.maven.model_reader import MAX_NESTING, ModelReader
from kit.maven.pom import Declaration, Key
from kit.maven.remotes import MAX_DOWNLOADS

MAX_ARTIFACTS = 5000

_WIDEST_FIRST = ("compile", "runtime", "provided", "system", "test")


class Focus:
    """Selects the parts of a tree that are fetched. This base class selects all of them."""

    def follows(self, model: Model, dependency: Declaration) -> bool:
        """Whether a dependency of a model belongs in the tree."""
        return True

    def may_manage(self, model: Model, bom: Declaration, dependency: Declaration) -> bool:
        """Whether a BOM that a model imports may say something about a dependency."""
        return True


_EVERYTHING = Focus()


class DependencyTree:
    """After `resolve`, `artifacts` is all that was found and `problems` says what is missing."""

    def __init__(
        self, root: Model, reader: ModelReader, focus: Focus, highest_wins: bool = False
    ) -> None:
        """The nearest version of an artifact wins in Maven, and the highest in Gradle."""
        self._root = root
        self._reader = reader
        self._highest_wins = highest_wins
        self._focus = focus
        self._models: dict[str, Model | str] = {}
        """The model of each coordinate, or the reason why it is unavailable."""

        self._entries: dict[tuple[Model, Key, Focus], Declaration | None] = {}
        """What each model manages. Many POMs name the same dependency."""

        self._brought: dict[Declaration, list[Declaration]] = {}
        self._raised: dict[Key, str] = {}
        self._gaps: dict[str, None] = {}
        self.missing_parents: dict[Declaration, None] = {}
        """The unavailable parents that may declare dependencies, unlike those of a BOM."""

        self.is_truncated = False

    def resolve(self, opens: Callable[[Declaration], bool] = lambda artifact: True) -> None:
        """Reads the POMs of the artifacts that `opens` accepts. A later call may accept more."""
        self._raised = {}
        self._resolve(opens)
        while self._highest_wins and self._raise_versions():
            self._resolve(opens)

    @property
    def problems(self) -> list[str]:
        """Says why the tree is incomplete: which parents, BOMs and POMs are unavailable."""
        return [*self._gaps, *(str(self._models[str(each)]) for each in self.unresolved)]

    @property
    def artifacts(self) -> list[Declaration]:
        """Lists direct dependencies first. The others have the line of their direct one."""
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

    def model_of(self, key: Key) -> Model | None:
        """Returns None if the artifact is not in the tree, or its POM was not read."""
        model = self._models.get(str(self._chosen.get(key)))
        return model if isinstance(model, Model) else None

    def management(self, model: Model, wanted: Declaration, focus: Focus) -> Iterator[Model]:
        """Yields the model and those of its BOMs that may manage an artifact, the dominant first.

        The BOMs of a model are read only when the caller goes past that model.
        """
        seen = set()

        def walk(model: Model, depth: int) -> Iterator[Model]:
            seen.add(model)
            self._note_gap(model)
            yield model

            if depth > MAX_NESTING:
                self._gaps[f"its BOMs are nested more than {MAX_NESTING} deep"] = None
                return
            relevant = [bom for bom in model.imports if focus.may_manage(model, bom, wanted)]
            for bom in self._load(relevant):
                if isinstance(bom, str):
                    self._gaps[bom] = None
                elif bom not in seen:
                    yield from walk(bom, depth + 1)

        return walk(model, 0)

    def _resolve(self, opens: Callable[[Declaration], bool]) -> None:
        level = list(self._dependencies(self._root))
        self._direct = {each.key for each in level}
        self._chosen: dict[Key, Declaration] = {}
        self._children: dict[Key, list[Declaration]] = {}
        self._asked: dict[Key, set[str]] = {}
        self.unresolved: list[Declaration] = []
        """The artifacts whose own POM is unavailable."""

        self.closed: list[Declaration] = []
        """The artifacts whose POM was not read, the nearest first."""

        while level:
            new = [each for each in map(self._choose, level) if each and _can_bring_more(each)]
            if len(self._chosen) > MAX_ARTIFACTS:
                self._gaps[f"it has more than {MAX_ARTIFACTS} dependencies"] = None
                self.is_truncated = True
                return

            self.closed += (each for each in new if not opens(each))
            level, parents = [], list(filter(opens, new))
            for parent, model in zip(parents, self._load(parents), strict=True):
                if isinstance(model, str):
                    self.unresolved.append(parent)
                    continue
                if parent not in self._brought:
                    self._brought[parent] = list(self._brought_by(parent, model))
                self._children[parent.key] = self._brought[parent]
                level += self._brought[parent]

    def _choose(self, wanted: Declaration) -> Declaration | None:
        self._asked.setdefault(wanted.key, set()).add(wanted.version)
        if wanted.key in self._chosen:
            return None
        version = self._raised.get(wanted.key, wanted.version)
        self._chosen[wanted.key] = replace(wanted, version=version)
        return self._chosen[wanted.key]

    def _raise_versions(self) -> bool:
        before = dict(self._raised)
        for key, versions in self._asked.items():
            exact = {each for each in (*versions, before.get(key, "")) if each[:1].isdigit()}
            if len(versions) > 1 and exact:
                from jgo.maven import compare_versions

                self._raised[key] = max(sorted(exact), key=cmp_to_key(compare_versions))
        return self._raised != before

    def _load(self, wanted: list[Declaration]) -> Iterable[Model | str]:
        """Returns the models. It downloads in parallel, because POMs are many and small."""
        new = [each for each in wanted if str(each) not in self._models]
        if len(remote := list(filter(self._reader.may_download, new))) > 1:
            with ThreadPoolExecutor(MAX_DOWNLOADS) as pool:
                list(pool.map(self._model, remote))
        return map(self._model, wanted)

    def _model(self, wanted: Declaration) -> Model | str:
        name = str(wanted)
        if name not in self._models:
            try:
                self._models[name] = self._reader.artifact(wanted)
            except UnavailableError as error:
                self._models[name] = str(error)
        return self._models[name]

    def _note_gap(self, model: Model) -> None:
        if model.gap and model.gap.reason:
            self._gaps[model.gap.reason] = None

    def _brought_by(self, parent: Declaration, model: Model) -> Iterator[Declaration]:
        for child in self._dependencies(model, parent):
            if child.scope in ("compile", "runtime"):
                # The root's management overrides what a transitive dependency declares.
                override = self._managed(child, self._root, self._focus)
                yield replace(
                    child,
                    version=override.version or child.version,
                    scope=override.scope or child.scope,
                    exclusions=tuple({*parent.exclusions, *child.exclusions, *override.exclusions}),
                    line=parent.line,
                )

    def _dependencies(
        self, model: Model, parent: Declaration | None = None
    ) -> Iterator[Declaration]:
        """Yields the model's dependencies, completed by its own dependency management."""
        self._note_gap(model)
        if model.gap and model.gap.reason:
            self.missing_parents[model.gap.parent] = None
        for written in model.dependencies:
            is_passed_on = parent is None or _is_passed_on(written, parent)
            if not is_passed_on or not self._focus.follows(model, written):
                continue

            managed = self._managed(written, model, self._focus)
            if not managed.version and not written.version:
                managed = self._managed(written, model, _EVERYTHING)
            version = written.version or managed.version
            yield replace(
                written,
                version=version if "," in version else version.strip("[]"),
                scope=written.scope or managed.scope or "compile",
                exclusions=written.exclusions or managed.exclusions,
            )

    def _managed(self, written: Declaration, model: Model, focus: Focus) -> Declaration:
        key = written.key
        if (model, key, focus) not in self._entries:
            found = (each.managed.get(key) for each in self.management(model, written, focus))
            self._entries[model, key, focus] = next(filter(None, found), None)
        return self._entries[model, key, focus] or written


def _can_bring_more(artifact: Declaration) -> bool:
    return artifact.scope != "system" and ("*", "*") not in artifact.exclusions


def _is_passed_on(written: Declaration, parent: Declaration) -> bool:
    is_private = written.scope not in ("", "compile", "runtime") or written.optional == "true"
    return not is_private and not parent.excludes(written)


def _narrowness(scope: str) -> int:
    return _WIDEST_FIRST.index(scope) if scope in _WIDEST_FIRST else 0

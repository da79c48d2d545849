"""Works out which endpoints and files a run did not check."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from kit.project.application import Application
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, per_file, whole_application
from kit.sources.text import COMPUTED
from kit.validation.report import Coverage, EndpointCoverage, UnreadFile, shown_path
from kit.validation.suppression import Suppression


def endpoint_coverage(semantics: Semantics) -> EndpointCoverage:
    return _total(
        _counted(each, semantics)
        for each in semantics.once(whole_application).files
        if each.endpoints and semantics.reports(each.file.source.path)
    )


def unread_files(semantics: Semantics, base: Path) -> Iterator[UnreadFile]:
    application = semantics.application
    suppression = Suppression(application.config)
    for each in (*semantics.contents.unread, *application.unread):
        if semantics.reports(each.path):
            is_main = _is_main_source(each.path, application)
            is_blocking = is_main and not suppression.excludes(each.path)
            yield UnreadFile(shown_path(each.path, base), each.reason, is_blocking)


def merged_coverage(parts: Iterable[Coverage]) -> Coverage:
    parts = list(parts)
    files = sorted({each for part in parts for each in part.unread_files})
    checks = dict.fromkeys(each for part in parts for each in part.skipped_checks)
    return Coverage(_total(part.endpoints for part in parts), tuple(files), tuple(checks))


@per_file
def _counted(file: BoundFile, semantics: Semantics) -> EndpointCoverage:
    """An endpoint with different values in several profiles counts once, as its least known."""
    written = {id(bound.endpoint) for bound in file.endpoints}
    unchecked = {id(bound.endpoint) for bound in file.endpoints if bound.component is None}
    partly = {id(bound.endpoint) for bound in file.endpoints if _is_partly_known(bound)} - unchecked
    return EndpointCoverage(len(written - unchecked - partly), len(partly), len(unchecked))


def _is_partly_known(bound: BoundEndpoint) -> bool:
    values = (bound.uri.path, *(setting.value for setting in bound.settings))
    return bound.partial or any(COMPUTED in text.value for text in values)


def _total(parts: Iterable[EndpointCoverage]) -> EndpointCoverage:
    counts = [(part.wholly, part.partly, part.not_at_all) for part in parts]
    return EndpointCoverage(*map(sum, zip((0, 0, 0), *counts, strict=True)))


def _is_main_source(path: Path, application: Application) -> bool:
    """Whether the application may load the file when it runs, and not only in its tests."""
    if any(file.in_tests and file.path == path for file in application.files):
        return False
    if application.build is None or not path.is_relative_to(application.root):
        return True

    # Outside `src`, a build's YAML and XML can still be loaded with `file:`. Its scripts and the
    # templates of its Helm charts can't.
    parts = path.relative_to(application.root).parts
    is_route_file = path.suffix in (".yaml", ".yml", ".xml") and "templates" not in parts
    return parts[0] == "src" or is_route_file

"""Options that are each valid, but that Camel refuses together.

No artifact holds these. Each was observed on real Camel: see checks/test_start_failures.py.
"""

from collections.abc import Iterator

from kit.catalog_data.schemes import CHECKING_FILE_OPTIONS
from kit.routes.time_pattern import to_milliseconds
from kit.routes.walk import Role, Visit, is_set_to
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.step_content import is_step
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, rule

_ORIGINALS = ("useOriginalMessage", "useOriginalBody")
_POOL_OPTIONS = ("poolSize", "maxPoolSize", "keepAliveTime", "maxQueueSize", "rejectedPolicy")


@rule("conflicting-options", Level.ERROR, only=["split", "multicast", "recipientList"])
def timeout_without_threads(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """Each option is valid, but Camel refuses the combination when it starts the route.

    Examples are `handled` with `continued`, `timeout` without `parallelProcessing`,
    `completionInterval` with `completionTimeout`, and `delete` with `move` on a file endpoint.

    ```yaml wrong
    - from: {uri: "file:inbox?delete=true&move=done", steps: [to: "log:out"]}
    ```
    ```yaml right
    - from: {uri: "file:inbox?move=done", steps: [to: "log:out"]}
    ```
    """
    step = visit.step
    timeout = step.options.get("timeout")
    switch = step.options.get("parallelProcessing")
    is_serial = switch is None or switch.value.lower() == "false"
    if timeout is None or not is_serial or _number(timeout, semantics) <= 0:
        return

    if not step.is_open:
        message = f"{step.name} takes a 'timeout' only with 'parallelProcessing'"
        yield Finding(timeout, message, subject="timeout")


@also("conflicting-options", only=["onException"])
def handled_and_continued(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    given = {each.name: each for each in visit.step.children}
    if "handled" in given and "continued" in given:
        message = "onException takes 'handled' or 'continued', not both"
        yield _conflict(given["continued"].at, message)

    if all(is_set_to(visit.step, each, "true") for each in _ORIGINALS):
        message = "onException takes 'useOriginalMessage' or 'useOriginalBody', not both"
        yield _conflict(visit.step.options["useOriginalBody"], message)


@also("conflicting-options", only=["onCompletion"])
def completion_and_failure(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    step = visit.step
    if is_set_to(step, "onCompleteOnly", "true") and is_set_to(step, "onFailureOnly", "true"):
        message = "onCompletion takes 'onCompleteOnly' or 'onFailureOnly', not both"
        yield _conflict(step.options["onFailureOnly"], message)


@also("conflicting-options", only=["aggregate"])
def interval_and_timeout(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    options = visit.step.options
    interval, timeout = options.get("completionInterval"), options.get("completionTimeout")
    if interval and timeout:
        values = [semantics.resolve(each, visit)[0].text for each in (interval, timeout)]
        unknown = [each for each in values if COMPUTED in each.value]
        # Two settings may well be alternatives, of which the deployment sets one to 0.
        is_set = all(_number(each, semantics) > 0 for each in values if each not in unknown)
        if is_set and len(unknown) < 2:
            message = "aggregate takes 'completionInterval' or 'completionTimeout', not both"
            is_sure = not unknown and any(it.value.isalnum() for it in (interval, timeout))
            level = None if is_sure else Level.WARNING
            yield Finding(timeout, message, level=level, subject=values[1].value.strip(COMPUTED))

    names = ("completionFromBatchConsumer", "discardOnAggregationFailure")
    if all(is_set_to(visit.step, name, "true") for name in names):
        message = f"aggregate takes '{names[0]}' or '{names[1]}', not both"
        yield Finding(options[names[1]], message, subject=names[1])


@also("conflicting-options", only=["threads"])
def pool_above_its_maximum(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    size, most = visit.step.options.get("poolSize"), visit.step.options.get("maxPoolSize")
    if most and 0 < _number(most, semantics) < _number(size, semantics):
        yield _conflict(most, "threads needs a 'maxPoolSize' of at least its 'poolSize'")

    if (size is None) != (most is None) and "executorService" not in visit.step.options:
        yield from _beyond_the_default_pool(visit, size, most, semantics)

    for name in _POOL_OPTIONS if "executorService" in visit.step.options else ():
        if given := visit.step.options.get(name):
            message = f"threads takes 'executorService' or '{name}', not both"
            yield Finding(given, message, subject=name)


def _beyond_the_default_pool(
    visit: Visit, size: Text | None, most: Text | None, semantics: Semantics
) -> Iterator[Finding]:
    """The size that is not given comes from the default profile, which has 10 to 20 threads."""
    is_above, is_below = _number(size, semantics) > 20, 0 < _number(most, semantics) < 10
    is_above &= size is not None and size.value.isdigit()
    if (at := size if is_above else most if is_below else None) and not visit.step.is_open:
        facts = semantics.facts_for(at)
        if not facts.sets_option("threadpool") and not facts.uses_name("hreadPoolProfile"):
            other = "'maxPoolSize', which is 20" if is_above else "'poolSize', which is 10"
            yield _conflict(at, f"with this size, threads also needs a {other} by default")


@also("conflicting-options", only=["weightedLoadBalancer", "weighted"])
def ratios_and_steps(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    options = visit.step.options
    ratios = options.get("distributionRatio")
    if ratios is None or visit.parent is None or visit.parent.step.is_open or visit.file.errors:
        return

    parts = ratios.value.split(",")
    steps = [each for each in visit.parent.step.children if is_step(each, semantics)]
    has_disabled = any("disabled" in each.options for each in steps)
    is_plain = "distributionRatioDelimiter" not in options and not has_disabled
    if is_plain and all(part.strip().isdigit() for part in parts) and len(parts) != len(steps):
        message = f"loadBalance needs a ratio for each step: it has {len(parts)} for {len(steps)}"
        yield _conflict(ratios, message)


@also("conflicting-options", only=CHECKING_FILE_OPTIONS)
def file_options(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    if endpoint.endpoint.dynamic:
        return

    if endpoint.endpoint.visit.step.name == "from":
        yield from _of_file_consumer(endpoint, semantics)
    elif endpoint.endpoint.role is Role.PRODUCER:
        yield from _of_file_producer(endpoint)


def _of_file_consumer(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    if _is(endpoint, "delete", "true") and (move := _name_of(endpoint, "move")):
        yield _conflict(move, f"{endpoint.scheme} takes 'delete=true' or 'move', not both")

    timeout = _number(endpoint.value_of("readLockTimeout"), semantics)
    given = endpoint.value_of("readLockCheckInterval")
    default = endpoint.options["readLockCheckInterval"].default_value or "0"
    interval = _number(given, semantics) if given else int(default)
    is_changed = _is(endpoint, "readLock", "changed") and not endpoint.partial
    if is_changed and 0 < timeout <= interval and (at := _name_of(endpoint, "readLockTimeout")):
        yield _conflict(at, "'readLockTimeout' must be above 'readLockCheckInterval'")


def _of_file_producer(endpoint: BoundEndpoint) -> Iterator[Finding]:
    scheme, mode = endpoint.scheme, endpoint.value_of("fileExist")
    temporary = _name_of(endpoint, "tempPrefix") or _name_of(endpoint, "tempFileName")
    if scheme == "file" and temporary and _is(endpoint, "fileExist", "append"):
        message = f"file takes 'fileExist=Append' or '{temporary.value}', not both"
        yield _conflict(temporary, message)

    if endpoint.partial or endpoint.unknown or endpoint.value_of("moveExistingFileStrategy"):
        return
    target = _name_of(endpoint, "moveExisting")
    if _is(endpoint, "fileExist", "move"):
        if not endpoint.value_of("moveExisting") and (at := _name_of(endpoint, "fileExist")):
            yield _conflict(at, f"{scheme} takes 'fileExist=Move' only with 'moveExisting'")
    elif target and (mode is None or mode.value in endpoint.options["fileExist"].enum):
        yield _conflict(target, f"{scheme} takes 'moveExisting' only with 'fileExist=Move'")


def _is(endpoint: BoundEndpoint, option: str, value: str) -> bool:
    given = endpoint.value_of(option)
    return given is not None and given.value.lower() == value


def _name_of(endpoint: BoundEndpoint, option: str) -> Text | None:
    """Returns the place where the option is set, unless an optional placeholder may drop it."""
    settings = (each for each in endpoint.settings if each.option.name == option)
    known = (each for each in settings if each.value.value.strip(COMPUTED))
    return next((each.name for each in known), None)


def _number(text: Text | None, semantics: Semantics) -> int:
    """Returns 0 for a value that is missing or only known at run time."""
    is_known = text and text.value.isalnum()
    return (to_milliseconds(text.value, semantics.release) or 0) if text and is_known else 0


def _conflict(at: Text, message: str) -> Finding:
    return Finding(at, message, subject=at.value)

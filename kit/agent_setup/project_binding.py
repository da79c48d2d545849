"""Works out the binding that `kit init` records. It never records a guess."""

from pathlib import Path
from tempfile import TemporaryDirectory

from kit.agent_setup.choices import Choices, full_request
from kit.agent_setup.project_config import ProjectConfig
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, BindingRequest, BindingSource, Runtime
from kit.project.config import PLATFORM_VERSION_KEY, RUNTIME_KEY, binding_keys
from kit.project.project import Project
from kit.record import Record


class Bound(Record, frozen=True):
    request: BindingRequest
    asked: list[Binding]
    """The project's distinct bindings under the request."""

    own: list[Binding]
    """The bindings without the request, which apply to later runs that have no flags."""


def describe(binding: Binding) -> str:
    return f"Camel {binding.camel_version or 'of an unknown version'} on {binding.runtime}"


def bind_project(
    root: Path, starter: dict[str, bytes], choices: Choices, repositories: Repositories
) -> Bound:
    """Finds the bindings. The starter isn't copied yet, so it is read in a temporary folder."""
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / ".git").mkdir()  # ends the search for builds in the folders above
        for name, data in starter.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(data)

        def bindings(request: BindingRequest) -> list[Binding]:
            present = Project(root, repositories).bindings(request, None)
            copied = Project(scratch, repositories).bindings(request, None) if starter else []
            if not copied or copied[0].source is BindingSource.DEFAULT:
                return present
            built = [one for one in present if one.source is BindingSource.BUILD and root.is_dir()]
            return list(dict.fromkeys(copied + built))

        own = bindings(BindingRequest())
        request = full_request(choices, own[0].runtime)
        return Bound(request, own if request == BindingRequest() else bindings(request), own)


def record_binding(config: ProjectConfig, bound: Bound) -> list[Binding]:
    """Stores the binding unless it is a guess, and returns the project's bindings."""
    binding, runtime = bound.asked[0], bound.request.runtime
    is_stated = binding.source in (BindingSource.ARGUMENT, BindingSource.BUILD)
    # A new config hides the one in a folder above, so it takes over that one's binding.
    is_stated |= binding.source is BindingSource.CONFIG and config.is_new
    if len(bound.asked) == 1 and is_stated and (binding.camel_version or binding.platform_bom):
        keys = binding_keys(binding)
        if binding.problem and keys[PLATFORM_VERSION_KEY] == config.get(PLATFORM_VERSION_KEY):
            # The platform's BOM can't be read on this machine, but was on another.
            keys = {key: value for key, value in keys.items() if value}
        config.update(keys)
    elif runtime and runtime != config.get(RUNTIME_KEY):
        was_quarkus = config.get(RUNTIME_KEY) == Runtime.QUARKUS
        stale = {PLATFORM_VERSION_KEY: None} if was_quarkus or runtime is Runtime.QUARKUS else {}
        config.update({RUNTIME_KEY: runtime.value, **stale})

    built = [own for own in bound.own if own.source is BindingSource.BUILD and own.camel_version]
    return bound.own if built else bound.asked

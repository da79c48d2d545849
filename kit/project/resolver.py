"""Works out an application's binding from the arguments, the build and the config."""

from pathlib import Path

from msgspec.structs import replace

from kit.maven.repositories import Repositories
from kit.project.application import Application, Config
from kit.project.binding import (
    DEFAULT_CAMEL_VERSION,
    DEFAULT_QUARKUS_PLATFORM,
    Binding,
    BindingRequest,
    BindingSource,
    DeclaredVersion,
    Runtime,
    platform_bom_of,
    release_of,
    runtime_of_bom,
    version_of_bom,
)
from kit.project.builds import read_build
from kit.project.config import configured_version, mapped_version, nearest_config
from kit.project.inputs import Inputs
from kit.project.layout import Root, existing, root_of
from kit.workspace.workspace import Workspace

_DEFAULT_QUARKUS_BOM = platform_bom_of(Runtime.QUARKUS, DEFAULT_QUARKUS_PLATFORM)


def bind(path: Path, request: BindingRequest, repositories: Repositories) -> Binding:
    """Returns the binding of the application that holds a file or a folder."""
    return application_at(path, request, repositories).binding


def application_at(
    path: Path,
    request: BindingRequest,
    repositories: Repositories,
    workspace: Workspace | None = None,
) -> Application:
    """Returns the application that holds a file or a folder, without the list of its files."""
    path = existing(path, workspace)
    root = root_of(path if path.is_dir() else path.parent, workspace)
    return bound_application(root, request, repositories)


def bound_application(
    root: Root, request: BindingRequest, repositories: Repositories
) -> Application:
    """Returns the application at a root, without the list of its files."""
    workspace = root.workspace

    def compute() -> Application:
        folder = Path(root.folder)
        build, built = read_build(workspace, root, repositories)
        config = nearest_config(workspace, folder)
        binding = _Resolver(request, Inputs(repositories, workspace)).binding(built, config)
        return Application(folder, binding, workspace, (), build, config, request=request)

    return workspace.get((bound_application, root, request, repositories), compute)


class _Resolver:
    def __init__(self, request: BindingRequest, inputs: Inputs) -> None:
        self._request = request
        self._inputs = inputs

    def binding(self, built: DeclaredVersion, config: Config | None) -> Binding:
        request = self._request
        asked = DeclaredVersion(request.runtime, request.camel_version)
        if bom := request.platform_bom:
            runtime = runtime_of_bom(bom)
            is_quarkus = runtime is Runtime.QUARKUS
            version = None if is_quarkus else version_of_bom(bom)
            asked = DeclaredVersion(runtime, version, bom if is_quarkus else None)

        # The config may be out of date, so a download that fails just now is no reason to use it.
        configured = DeclaredVersion() if built.is_temporary else configured_version(config)
        runtime = asked.runtime or built.runtime or configured.runtime or Runtime.MAIN
        by_source = {
            BindingSource.ARGUMENT: asked,
            BindingSource.BUILD: built,
            BindingSource.CONFIG: configured,
        }
        for source, declared in by_source.items():
            if declared.gives_version:
                if runtime is Runtime.QUARKUS or declared.quarkus_bom:
                    binding = self._on_quarkus(declared, source, built, configured, config)
                    return _moved_to(runtime, binding)
                assert declared.camel_version
                return _plain(runtime, declared.camel_version, source, config)

        if built.problem:
            return Binding(runtime=runtime, source=BindingSource.BUILD, problem=built.problem)
        if runtime is Runtime.QUARKUS:
            return self._of_platform(_DEFAULT_QUARKUS_BOM, BindingSource.DEFAULT, None)
        return _plain(runtime, DEFAULT_CAMEL_VERSION, BindingSource.DEFAULT, None)

    def _on_quarkus(
        self,
        declared: DeclaredVersion,
        source: BindingSource,
        built: DeclaredVersion,
        configured: DeclaredVersion,
        config: Config | None,
    ) -> Binding:
        bom, version = declared.quarkus_bom, declared.camel_version or ""
        # kit knows Camel 4 and later, so an earlier number is a version of the platform.
        if not bom and source is not BindingSource.BUILD and release_of(version) < (4,):
            bom = platform_bom_of(Runtime.QUARKUS, version)

        if bom:
            binding = self._of_platform(bom, source, config)
            recorded = configured.camel_version
            if binding.problem and bom == configured.quarkus_bom and recorded:
                return replace(binding, camel_version=recorded, problem=None)
            return binding

        binding = replace(_plain(Runtime.QUARKUS, version, source, config), platform_bom=None)
        for bom in filter(None, (built.quarkus_bom, configured.quarkus_bom, _DEFAULT_QUARKUS_BOM)):
            if self._platform(bom).camel_version == binding.camel_version:
                return replace(binding, platform_bom=bom)
        return binding

    def _of_platform(self, bom: str, source: BindingSource, config: Config | None) -> Binding:
        written = version_of_bom(bom)
        if mapped := mapped_version(config, written):
            is_vendors = bom.startswith("com.redhat.")
            same_bom = bom.removesuffix(written) + mapped
            bom = platform_bom_of(Runtime.QUARKUS, mapped) if is_vendors else same_bom

        platform = self._platform(bom)
        camel_version = platform.camel_version
        if camel_version and (mapped_camel := mapped_version(config, camel_version)):
            written, mapped = written if mapped else camel_version, mapped_camel
            camel_version = mapped_camel
        return Binding(
            runtime=Runtime.QUARKUS,
            camel_version=camel_version,
            platform_bom=bom,
            source=source,
            mapped_from=written if mapped else None,
            problem=platform.problem,
        )

    def _platform(self, bom: str) -> DeclaredVersion:
        def read(inputs: Inputs) -> DeclaredVersion:
            from kit.project.camel_version import read_quarkus_platform

            return read_quarkus_platform(bom, inputs)

        key = f"platform {bom}"
        return self._inputs.remembered(key, read, DeclaredVersion, lambda it: not it.problem)


def _plain(runtime: Runtime, version: str, source: BindingSource, config: Config | None) -> Binding:
    mapped = mapped_version(config, version)
    return Binding(
        runtime=runtime,
        camel_version=mapped or version,
        platform_bom=platform_bom_of(runtime, mapped or version),
        source=source,
        mapped_from=version if mapped else None,
    )


def _moved_to(runtime: Runtime, binding: Binding) -> Binding:
    """Returns a Quarkus project's binding on the runtime that the caller asks about."""
    if runtime is Runtime.QUARKUS:
        return binding
    bom = platform_bom_of(runtime, binding.camel_version) if binding.camel_version else None
    return replace(binding, runtime=runtime, platform_bom=bom)

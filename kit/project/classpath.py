"""The Camel artifacts that an application's build puts on its class path."""

from collections.abc import Iterable

from kit.maven.repositories import Repositories
from kit.project.application import Application, Classpath, Need
from kit.project.inputs import Inputs


def classpath(
    application: Application, repositories: Repositories, needs: Iterable[Need] | None = None
) -> Classpath:
    """Reads POMs, never jars. Raises TemporaryError if the answer waits for a failed download.

    With `needs`, even an empty list of them, the result may lack some of Camel's artifacts. It has
    enough to show which needs are met, and whether Camel's versions are mixed.
    """
    build = application.build
    if build is None:
        return Classpath((), complete=False, reason="it has no Maven or Gradle build")

    wanted = None if needs is None else sorted(set(needs))

    def read(inputs: Inputs) -> Classpath:
        from kit.project.build_models import read_classpath

        return read_classpath(build, inputs, wanted)

    # An incomplete tree is kept for a while too: one private artifact must not slow every run.
    inputs = Inputs(repositories, application.workspace)
    return inputs.remembered(f"classpath {build.file} {wanted}", read, Classpath)

"""Augments a compiled application with Quarkus's bootstrap API, which its Maven plugin calls."""

import re
import shutil
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from checks.judge.applications.dependencies import Jars, adding
from checks.judge.applications.jvm import Sharing, run_isolated

# These are the jars of every application's build: those of camel-quarkus-core-deployment.
_SHARING = Sharing(
    r"((camel-)?quarkus-(core|arc)(-deployment)?|quarkus-(bootstrap-.*|builder)|arc(-processor)?"
    r"|jandex|gizmo2?|asm(-\w+)?|smallrye-(config.*|common-\w+)|jboss-(log\w+|threads)"
    r"|camel-(api|base|base-engine|core-(engine|model|catalog)|main|support|util))-\d",
    "io/quarkus/deployment/pkg/builditem/JarBuildItem",
)
RUNNER = "application-runner.jar"
# Quarkus's main method sets this too late if the judge has used a logger before it.
LOG_MANAGER = "-Djava.util.logging.manager=org.jboss.logmanager.LogManager"


def deployment_part(part: str, jars: Jars) -> str:
    """The POM's dependencies together with the deployment artifact of each extension."""
    return adding(part, filter(None, map(_deployment_artifact, jars)))


def augment(output: Path, augmentor: Path, jars: Jars, deployment_jars: Jars) -> list[str] | None:
    """Builds the runner from the classes in `output`. Returns its jars, or None on a refusal."""
    everything = tuple(dict.fromkeys(jars + deployment_jars))
    lines = (
        "\t".join(("runtime" if jar in jars else "deployment", *_coordinates(jar), str(jar)))
        for jar in everything
    )
    (output / "model").write_text("\n".join(lines))

    arguments = [
        LOG_MANAGER,
        *("Augmentor", *map(str, (output / "classes", output, output / "model"))),
    ]
    run_isolated(output / "source", [augmentor], everything, arguments, output / "log", _SHARING)
    return list(_packaged(output, jars)) if (output / "augmented").exists() else None


def main_class(output: Path) -> str:
    with zipfile.ZipFile(output / RUNNER) as runner:
        return re.search(r"Main-Class: (\S+)", runner.read("META-INF/MANIFEST.MF").decode())[1]


def _packaged(output: Path, jars: Jars) -> Iterator[str]:
    """Names the original of each jar that Quarkus copied unchanged, and deletes the copy."""
    for jar in jars:
        name = f"{_coordinates(jar)[0]}.{jar.name}"
        if (output / "lib" / name).exists():
            yield str(jar)
        for modified in output.glob(f"lib/modified-*{jar.name}"):
            yield modified.rename(output / modified.name).name
    shutil.rmtree(output / "lib")


@cache
def _deployment_artifact(jar: Path) -> str | None:
    descriptor = zipfile.Path(jar, "META-INF/quarkus-extension.properties")
    if not descriptor.exists():
        return None
    given = re.search(r"^deployment-artifact=(\S+)", descriptor.read_text(), re.M)[1]
    group, artifact, *_, version = given.replace("\\", "").split(":")
    return f"{group}:{artifact}:{version}"


def _coordinates(jar: Path) -> tuple[str, str, str, str]:
    """The group, artifact, version and classifier, from a path in Maven's local repository."""
    *group, artifact, version, _ = jar.parts[jar.parts.index("repository") + 1 :]
    return ".".join(group), artifact, version, jar.stem[len(f"{artifact}-{version}-") :]

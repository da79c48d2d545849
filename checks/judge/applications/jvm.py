"""Starts JVMs cheaply: a compiler that stays warm, and applications that share archived classes."""

import os
import re
import socket
import subprocess
import threading
import zipfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from checks.judge.applications.dependencies import LIGHT_JVM, Jars, Unavailable, joined
from checks.judge.applications.storage import CACHE, HERE, creating, digest

JAVA = ("java", *LIGHT_JVM, "-Xshare:auto", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8")
SECONDS_PER_RUN = 300


class Sharing(NamedTuple):
    """What goes into an archive of classes."""

    # The names of jars that most runs have, so that a few archives serve them all.
    jars: str
    # Only a run that has loaded this class has loaded all that others need.
    late_class: str


_APPLICATIONS = Sharing(
    r"(camel-(api|base|base-engine|core(-\w+)?|main|support|util(-json)?|management-api|spring.*)"
    r"|spring-(aop|beans|boot|boot-autoconfigure|context|core|expression|web|webmvc)"
    r"|tomcat-embed-core|logback-\w+|slf4j-api|quarkus-core|arc|smallrye-config.*|jboss-log\w+)-\d",
    "org/apache/camel/impl/event/ExchangeCompletedEvent",
)
_LOOPBACK_ONLY = (
    *("unshare", "--map-root-user", "--net"),
    *("sh", "-c", 'ip link set lo up && exec "$@"', "sh"),
)


class Compiler:
    """Runs javac in one JVM, which starts with the first request."""

    def __init__(self) -> None:
        self._jvm: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()

    def compile(
        self, sources: Sequence[Path], jars: Jars, output: Path, flags: Sequence[str] = ()
    ) -> str:
        """Returns the compiler's errors, which are empty if it succeeded."""
        log = output.with_name(f"{output.name}.log")
        options = ("-g", "-nowarn", "-encoding", "UTF-8", *flags, "-d", output, "-cp", joined(jars))
        with self._lock:
            self._jvm = self._jvm or subprocess.Popen(
                [*JAVA, HERE / "java" / "Builder.java"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="utf-8",
            )
            print(log, *options, *sources, sep="\t", file=self._jvm.stdin, flush=True)
            code = int(self._jvm.stdout.readline())

        errors = log.read_text()
        log.unlink()
        return errors if code else ""

    def close(self) -> None:
        if self._jvm:
            self._jvm.communicate()


def run_isolated(
    folder: Path,
    own: Sequence[Path],
    jars: Jars,
    arguments: Sequence[str],
    log: Path,
    sharing: Sharing = _APPLICATIONS,
) -> None:
    """Runs Java in a folder with only a loopback interface. `own` precedes the jars."""
    _require_namespaces()

    # Archived jars must lead the class path, which matters only if `own` overrides their files.
    overriding = {name for entry in own for name in _names(entry)}
    common = sorted(
        jar for jar in jars if re.match(sharing.jars, jar.name) and not overriding & _jar_names(jar)
    )
    archive = CACHE / "archives" / digest(common, _java_version()) / "classes.jsa"
    loaded = log.with_name("loaded-classes")
    flag = f"SharedArchiveFile={archive}" if archive.exists() else f"DumpLoadedClassList={loaded}"

    hosts = log.with_name("hosts")
    hosts.write_text(f"127.0.0.1 localhost {socket.gethostname()}\n")
    command = [
        *(*_LOOPBACK_ONLY, *JAVA, f"-XX:{flag}", "-Xlog:disable", "-Xms128m", "-Xmx768m"),
        *(f"-Djava.io.tmpdir={log.parent}", f"-Duser.home={log.parent}"),
        f"-Djdk.net.hosts.file={hosts}",
        *("-cp", joined([*common, *own, *(jar for jar in jars if jar not in common)]), *arguments),
    ]
    with log.open("wb") as output:
        try:
            subprocess.run(
                command,
                cwd=folder,
                # Camel reads placeholders and options from the environment too.
                env={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                timeout=SECONDS_PER_RUN,
            )
        except subprocess.TimeoutExpired:
            raise Unavailable(f"the run took more than {SECONDS_PER_RUN} seconds") from None

    if loaded.exists() and sharing.late_class in loaded.read_text():
        _archive(loaded, common, archive)


_archiving = threading.Lock()


def _archive(loaded: Path, jars: Sequence[Path], archive: Path) -> None:
    with _archiving:
        if archive.exists():
            return
        with creating(archive.parent) as draft:
            # The JVM was halted, so the list's last line may be incomplete.
            loaded.write_text(loaded.read_text().rpartition("\n")[0] + "\n")
            flags = (f"-XX:SharedClassListFile={loaded}", f"-XX:SharedArchiveFile={draft}/new")
            command = [*JAVA, "-Xshare:dump", *flags, "-cp", joined(jars)]
            subprocess.run(command, capture_output=True, check=True)
            (draft / "new").rename(draft / archive.name)


def _names(entry: Path) -> frozenset[str]:
    if entry.is_dir():
        return frozenset(
            it.relative_to(entry).as_posix() for it in entry.rglob("*") if it.is_file()
        )
    with zipfile.ZipFile(entry) as jar:
        return frozenset(it for it in jar.namelist() if not it.endswith(("/", "MANIFEST.MF")))


_jar_names = cache(_names)


@cache
def _java_version() -> str:
    return subprocess.run(["java", "-version"], capture_output=True, text=True).stderr


@cache
def _require_namespaces() -> None:
    tried = subprocess.run(["env", *_LOOPBACK_ONLY, "true"], capture_output=True, text=True)
    if tried.returncode:
        raise RuntimeError(
            "The judge runs an application only in a network namespace of its own, "
            f"which needs the commands unshare and ip: {tried.stderr.strip()}"
        )

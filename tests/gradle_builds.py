"""The builds in project/gradle_builds.txt."""

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class GradleBuild:
    name: str
    runtime: str
    version: str
    is_verified: bool
    files: dict[str, str]

    @property
    def folder(self):
        return "app" if any(name.startswith("app/") for name in self.files) else "."


def _parse(text):
    header, *parts = re.split(r"(?m)^--- (.+)\n", text)
    name, runtime, version, *remark = header.replace(":", "").split()
    files = dict(zip(parts[::2], parts[1::2], strict=True))
    if "settings.gradle.kts" not in files:
        files.setdefault("settings.gradle", "")
    return GradleBuild(name, runtime, version, not remark and version != "mixed", files)


_TEXT = (Path(__file__).parent / "project" / "gradle_builds.txt").read_text()
BUILDS = [_parse(text) for text in re.split(r"(?m)^=== ", _TEXT)[1:]]

"""Says whether a build may generate or copy in classes and resources that are in no source file."""

import re
from pathlib import Path

from kit.project.application import Application, BuildTool
from kit.sources.source import UnreadableError, without_xml_comments
from kit.workspace.workspace import Workspace, query

_USUAL_FOLDERS = {"java", "resources", "docker", "jib", "jkube", "kubernetes", "data", "webapp"}
_PLAIN_PLUGINS = re.compile(
    r"maven-(clean|compiler|deploy|enforcer|failsafe|gpg|install|jar|javadoc|release|resources"
    r"|shade|assembly|site|source|surefire|checkstyle|pmd)-plugin|(spring-boot|quarkus|camel|exec"
    r"|jacoco|jib|docker|kubernetes|openshift|spotless|spotbugs|formatter|license|sonar|versions"
    r"|impsort|flatten|native|cyclonedx|git-commit-id|camel-report)-maven-plugin"
)
_PLAIN_PARENTS = ("spring-boot-starter-parent", "camel-dependencies")
_ADDS_FILES = r"generate-(sources|resources)|copy-resources|[sS]ourceDirectory|<annotationProcessor"


def may_generate_files(application: Application) -> bool:
    """Returns False only for a Maven build all of whose plugins are known to generate nothing."""
    build = application.build
    if build is None or build.tool is not BuildTool.MAVEN:
        return True
    workspace = application.workspace
    # Quarkus generates code from folders such as src/main/proto without a plugin for that.
    folders = set(workspace.names_in(application.root / "src" / "main"))
    return not folders <= _USUAL_FOLDERS or _has_generator(workspace, build.file)


@query
def _has_generator(workspace: Workspace, file: Path) -> bool:
    from kit.maven.pom import parse_pom, parse_xml

    wanted = None
    for folder in file.parents:
        try:
            if not (source := workspace.find(folder / "pom.xml")):
                continue
            pom, root = parse_pom(source.data), parse_xml(source.data, "project")
        except UnreadableError:
            return True
        if wanted not in (None, pom.artifact):
            continue

        builds = (*root.find_all("build"), *root.find_all("profiles/profile/build"))
        plugins = (plugin for build in builds for plugin in build.find_all("plugins/plugin"))
        is_plain = all(_PLAIN_PLUGINS.fullmatch(it.text_at("artifactId")) for it in plugins)
        if not is_plain or re.search(_ADDS_FILES, without_xml_comments(source.text)):
            return True
        if pom.parent is None or pom.parent.artifact in _PLAIN_PARENTS:
            return False
        wanted = pom.parent.artifact
    return True

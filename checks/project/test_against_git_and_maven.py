"""Holds our readings of .gitignore and of POMs to the real programs'."""

import random
import re
import subprocess

import pytest

from kit.maven.dependency_tree import DependencyTree, Focus
from kit.maven.invocation import Invocation
from kit.maven.model_reader import ModelReader
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.classpath import classpath
from kit.project.inputs import Inputs
from kit.project.layout import workspace_of
from kit.project.resolver import application_at
from kit.project.walk import listing_of, roots_at
from kit.workspace.workspace import Workspace
from tests.maven_machine import SPRING_BOOT, bom, dependency, named, pom, tags

FOLDERS = ["", "a/", "ab/", "a/b/", "a/b/a/", "b/a b/"]
SEGMENTS = ["a", "b", "*", "**", "a*", "?", "[ab]", "[!a]*", "*.xml", "a.xml", "a\\ b", "\\a"]


def test_ignores_what_git_ignores(write):
    top = write({folder + name: "" for folder in FOLDERS for name in ("a.xml", "b.yaml")})
    subprocess.run(["git", "init", "--quiet"], cwd=top, check=True)
    pick = random.Random(1)

    def pattern():
        segments = "/".join(pick.choices(SEGMENTS, k=pick.choice([1, 1, 2, 3])))
        return pick.choice(["", "", "!", "/"]) + segments + pick.choice(["", "", "/", " "])

    for _ in range(400):
        rules = {
            name: "\n".join(pattern() for _ in range(3)) for name in (".gitignore", "a/.gitignore")
        }
        write(rules)
        command = ["git", "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore"]
        listed = subprocess.check_output(command, cwd=top, text=True).split("\0")
        roots = roots_at(str(top), workspace_of(top))
        ours = {file.path for root in roots for file in listing_of(root).files}
        assert ours == {top / name for name in listed if name.endswith("ml")}, rules


@pytest.mark.parametrize(
    "text",
    [
        pom(
            manages=[bom("org.apache.camel:camel-bom:4.22.3")],
            uses=[
                "org.apache.camel:camel-main",
                "org.apache.camel:camel-kafka",
                dependency(
                    "org.apache.camel:camel-http", exclusions=tags(exclusion=named("*:camel-file"))
                ),
                dependency("org.apache.camel:camel-jackson", scope="test"),
            ],
        ),
        pom(
            manages=[bom(f"{SPRING_BOOT}:camel-spring-boot-bom:4.22.3")],
            uses=[f"{SPRING_BOOT}:camel-spring-boot:4.22.3"],
        ),
    ],
    ids=["main", "spring-boot"],
)
def test_classpath_is_mavens(write, text):
    top = write({"pom.xml": text.replace("\n", "<modelVersion>4.0.0</modelVersion>", 1)})
    command = ["mvn", "--batch-mode", "--quiet", "dependency:tree", "-DoutputFile=tree.txt"]
    subprocess.run(command, cwd=top, check=True)
    listed = re.findall(r"- (\S+?:\S+?):\S*:([^:\s]+):(\w+)\b(?!:)", (top / "tree.txt").read_text())

    reader = ModelReader(Inputs(Repositories(), Workspace(top)), Invocation())
    whole = DependencyTree(reader.project(top / "pom.xml", []), reader, Focus())
    whole.resolve()
    assert not whole.problems
    assert len(listed) > 10
    assert summary(whole.artifacts) == set(listed)

    tree = classpath(application_at(top, BindingRequest(), Repositories()), Repositories())
    assert tree.complete, tree.reason
    assert summary(tree.artifacts) == {each for each in listed if "camel" in each[0]}


def summary(artifacts):
    return {(f"{each.group}:{each.artifact}", each.version, each.scope) for each in artifacts}

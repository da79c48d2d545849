import pytest
from jgo.constants import MAVEN_CENTRAL_URL

from kit.maven.remotes import central_url, configured_remotes
from kit.maven.settings import read_settings
from tests.maven_machine import tags


def profile(name, url, more=""):
    repositories = tags(repository=tags(id=name, url=url))
    return tags(profile=tags(id=name, repositories=repositories) + more)


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ([], ["near", "plain", "central"]),
        (["*"], ["m0"]),
        (["central"], ["near", "plain", "m0"]),
        (["*,!plain"], ["m0", "plain"]),
        (["external:*"], ["near", "m0"]),
        (["external:http:*"], ["near", "m0", "central"]),
        (["near, plain"], ["m0", "central"]),
        (["*", "central"], ["m0", "m1"]),
        (["other"], ["near", "plain", "central"]),
    ],
)
def test_mirror_of(home, patterns, expected):
    """Only lists the repositories: none of these addresses is asked."""
    by_default = tags(activation=tags(activeByDefault="true"))
    settings = tags(
        profiles=profile("plain", "http://repo.test", by_default)
        + profile("inactive", "https://inactive.test")
        + profile("near", "http://localhost:1"),
        activeProfiles=tags(activeProfile="near"),
        mirrors="".join(
            tags(mirror=tags(id=f"m{index}", url=f"https://m{index}.test", mirrorOf=pattern))
            for index, pattern in enumerate(patterns)
        ),
    )
    (home / ".m2/settings.xml").write_text(tags(settings=settings))
    assert [remote.id for remote in configured_remotes(read_settings())] == expected


def test_user_settings_dominate_the_installations(home):
    (home / "conf").mkdir()
    shared = tags(localRepository="/shared", offline="true")
    (home / "conf/settings.xml").write_text(tags(settings=shared))
    (home / ".m2/settings.xml").write_text(tags(settings=tags(localRepository="/mine")))

    settings = read_settings()
    assert (settings.local_repository.name, settings.offline) == ("mine", True)


def test_the_address_of_maven_central_is_jgos():
    assert central_url() == MAVEN_CENTRAL_URL

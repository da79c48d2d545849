"""Upgrades that need a Quarkus platform, or the upgrade guides."""

import json
import tarfile

from tests.features.upgrade.test_report import route

ON_QUARKUS = ("upgrade", "--runtime", "quarkus", "--from", "4.12.0", "--format", "json")


def test_the_target_is_a_platform_with_its_own_extensions(write, kit):
    write(
        {
            "a.camel.yaml": route(
                "to: log:a", "to: dataset:a", "to: ignite-cache:a", "to: stax:a", "to: jetty:a"
            )
        }
    )
    result = kit(*ON_QUARKUS, "--to", "3.27.0")
    report = json.loads(result.stdout)

    assert report["applications"][0]["target"]["camelVersion"] == "4.14.0"
    assert any(
        "has no extension for the component 'jetty'" in it["message"] for it in report["findings"]
    )
    assert 4 not in {each["line"] for each in report["findings"]}


def test_a_camel_version_stands_for_the_platform_that_ships_it(write, kit):
    write({"a.camel.yaml": route("to: log:a")})
    report = json.loads(kit(*ON_QUARKUS, "--to", "4.14.0").stdout)
    assert report["applications"][0]["target"]["platformBom"].endswith(":3.27.0")


def test_one_that_no_platform_ships_is_refused_with_the_nearest(write, kit):
    write({"a.camel.yaml": route("to: log:a")})
    result = kit(*ON_QUARKUS, "--to", "4.14.1")
    assert result.returncode == 2
    assert "3.27.0 (Camel 4.14.0)" in result.stderr


def test_findings_link_to_the_sections_that_name_them(shared, write, kit, tmp_path):
    with tarfile.open(shared / "docs-site" / "site-4.8.tar.xz") as site:
        guides = [each for each in site if "camel-4x-upgrade-guide-4" in each.name]
        site.extractall(tmp_path / "site", guides, filter="data")
    env = {"KIT_CACHE_DIR": str(tmp_path / "cache")}
    indexed = kit(
        "docs", "index", "--source", "site", "--camel-version", "4.8.0", "--no-vectors", env=env
    )
    assert indexed.returncode in (0, 3), indexed.stderr

    steps = route(
        "to: facebook:a",
        "marshal: {json: {library: Johnzon}}",
        'log: "${header.kafka.KEY}"',
        "to: kafka:a",
        "to: hdfs:a",
    )
    write({"app/a.camel.yaml": steps, "app/application.properties": "camel.main.debugging=true"})
    result = kit("upgrade", "app", "--from", "4.0.0", "--to", "4.14.9", "--format", "json", env=env)
    links = {
        each.get("subject"): each.get("guide") for each in json.loads(result.stdout)["findings"]
    }

    arguments = json.dumps(
        {"query": "kafka batching", "currentVersion": "4.0.0", "targetVersion": "4.8.0"}
    )
    found = json.loads(kit("call", "camel_migration_guide_search", arguments, env=env).stdout)
    assert found["status"] == "VERIFIED"
    assert found["results"][0]["sectionTitle"] == "camel-kafka"
    assert links["facebook"].endswith("#_camel_facebook")

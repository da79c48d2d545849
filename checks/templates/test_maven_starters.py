"""Each Maven starter passes its own test under Maven, and has no finding."""

import pytest

from checks.scaffolds.test_generated_junit import maven_test

BINDINGS = {
    "main": ("--camel-version", "4.22.3"),
    "spring-boot": ("--camel-version", "4.22.3"),
    "quarkus": ("--platform-bom", "io.quarkus.platform:quarkus-camel-bom:3.27.0"),
}


@pytest.mark.parametrize("runtime", BINDINGS)
def test_a_new_project_builds_and_has_no_finding(runtime, kit, tmp_path):
    made = kit("init", "My Shop", "--template", runtime, "--ai", "claude", *BINDINGS[runtime])
    assert made.returncode == 0, made.stderr
    assert f"on {runtime}." in made.stdout

    output = maven_test(tmp_path / "My Shop")
    assert "Tests run: 1, Failures: 0, Errors: 0" in output, output
    assert "Hello, Camel!" in output

    done = kit("validate", "--fail-on", "warning", cwd=tmp_path / "My Shop")
    assert done.returncode == 0, done.stdout

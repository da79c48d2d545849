from zipfile import ZipFile

from kit.features.upgrade.recipes import recipes_for
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, BindingSource, Runtime

TARGET = Binding(runtime=Runtime.MAIN, camel_version="4.77.3", source=BindingSource.ARGUMENT)


def test_the_artifact_says_which_recipes_lie_between(tmp_path, monkeypatch):
    monkeypatch.setenv("KIT_CACHE_DIR", str(tmp_path / "cache"))
    jar = tmp_path / Coordinate("org.apache.camel.upgrade", "camel-upgrade-recipes", "4.77.0").path
    jar.parent.mkdir(parents=True)
    with ZipFile(jar, "w") as files:
        for name in ("latest", "4.14", "4.15", "4.18.1", "4.18LTS", "4.78"):
            recipe = f"name: a.v{name.replace('.', '_')}.CamelMigrationRecipe\n"
            files.writestr(f"META-INF/rewrite/{name}.yaml", f"---\ntype: recipe\n{recipe}")

    recipes = recipes_for("4.14.9", TARGET, Repositories(tmp_path.as_uri()))

    assert recipes.unverified is None
    assert [each.split(".")[1] for each in recipes.steps] == ["v4_15", "v4_18_1"]
    assert ":camel-upgrade-recipes:4.77.0 " in recipes.command
    assert recipes.command.endswith("-Drewrite.activeRecipes=a.vlatest.CamelMigrationRecipe")


def test_without_the_artifact_nothing_is_claimed():
    recipes = recipes_for("4.14.9", TARGET, Repositories())
    assert recipes.steps == ()
    assert "is unavailable" in recipes.unverified

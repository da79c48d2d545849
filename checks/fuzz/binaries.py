"""What must hold of the readers of class files and jars, whatever the bytes."""

import io
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from kit.class_path.class_file import read_class
from kit.class_path.jar import Jar
from kit.errors import UnavailableError
from tests.class_path.jars import camel, published


def class_file(data):
    with suppress(ValueError):
        assert isinstance(read_class(data).name, str)


def jar(data):
    with TemporaryDirectory() as folder, suppress(UnavailableError):
        (path := Path(folder, "a.jar")).write_bytes(data)
        opened = Jar(path)
        for package in opened.folders:
            for name in opened.files_in(package):
                file = f"{package}/{name}"
                with suppress(UnavailableError):
                    opened.read_class(file) if name.endswith(".class") else opened.read(file)


INVARIANTS = {"class-file": class_file, "jar": jar}


@cache
def seeds(name):
    """Returns the small classes of a published jar, or a jar for each of the smallest."""
    with zipfile.ZipFile(published()[camel("sql")]) as archive:
        files = (archive.read(each) for each in archive.namelist() if each.endswith(".class"))
        classes = sorted((each for each in files if len(each) < 6000), key=len)
    return classes if name == "class-file" else list(map(_jar_of, classes[:5]))


def _jar_of(compiled):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("META-INF/MANIFEST.MF", "Multi-Release: true")
        archive.writestr("META-INF/versions/17/a/B.class", compiled, zipfile.ZIP_DEFLATED)
        archive.writestr("a/b.properties", "a=b")
    return data.getvalue()

"""A floor: kit's libraries on the files below this folder, with each node touched once.

It builds no route model, reads no catalog and checks nothing. With many files it uses all cores.
"""

import gc
import os
import sqlite3
from contextlib import suppress
from pathlib import Path
from xml.parsers import expat

import msgspec  # noqa: F401
import typer  # noqa: F401
import yaml

gc.disable()
sqlite3.connect(":memory:").execute("select 1")
paths = [Path(folder, name) for folder, _, names in os.walk(".") for name in names]

if any(path.suffix == ".java" for path in paths):
    import tree_sitter
    import tree_sitter_java

    java = tree_sitter.Parser(tree_sitter.Language(tree_sitter_java.language()))

cores = len(os.sched_getaffinity(0)) if len(paths) > 200 else 1
share = next((share for share in range(1, cores) if os.fork() == 0), 0)

for path in paths[share::cores]:
    if path.suffix == ".yaml":
        with suppress(yaml.YAMLError):
            list(yaml.compose_all(path.read_bytes(), yaml.CBaseLoader))
    elif path.suffix == ".xml":
        parser = expat.ParserCreate()
        parser.StartElementHandler = lambda name, attributes: None
        with suppress(expat.ExpatError):
            parser.Parse(path.read_bytes(), True)
    elif path.suffix == ".java":
        waiting = [java.parse(path.read_bytes()).root_node]
        while waiting:
            waiting += waiting.pop().named_children

for _ in range(cores - 1) if share == 0 else ():
    os.wait()

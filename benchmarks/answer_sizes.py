"""The size of default answers, in bytes and tokens: of every tool, and of every catalog entry.

Run it as `python -m benchmarks.answer_sizes`, after .ci/fetch-artifacts. The tools get the calls
of the tests. The tokens are those of SmolLM2, which takes one for each digit.
"""

import json
import os
import statistics
import tempfile
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from checks.assembled_jars import assemble
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools import registry
from kit.tools.results import as_json
from tests.small_citrus import write_repository
from tests.tool_calls import CALLS, lay_out

KINDS = {"component": "components", "eip": "eips", "dataformat": "dataFormats"}


def main():
    file = hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", "tokenizer.json")
    tokenizer = Tokenizer.from_file(file)
    tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        assemble(root / "repository")
        os.environ |= {
            "KIT_REPOS": write_repository(root / "repository"),
            "KIT_CACHE_DIR": str(root / "cache"),
            "KIT_OFFLINE": "1",
            "KIT_DOCS_BACKGROUND": "0",
        }
        project = Project(lay_out(root), Repositories())

        def call(tool, arguments):
            return as_json(registry.call(tool, arguments, project))

        def report(title, results):
            texts = {name: json.dumps(it, separators=(",", ":")) for name, it in results.items()}
            sizes = sorted((len(tokenizer.encode(it).ids), len(it), n) for n, it in texts.items())
            median = statistics.median(tokens for tokens, *_ in sizes)
            print(f"{title} ({len(sizes)}): median {median:.0f} tokens. The largest:")
            for tokens, size, name in sizes[:-6:-1]:
                print(f"  {tokens:6} tokens {size:6} bytes  {name}")

        report("tools", {each.tool: call(each.tool, each.arguments) for each in CALLS})
        for kind, field in (KINDS | {"language": "languages"}).items():
            listed = call(f"camel_catalog_{kind}s", {"limit": 1000})[field]
            tool = f"camel_catalog_{kind}_doc"
            report(tool, {it["name"]: call(tool, {kind: it["name"]}) for it in listed})


if __name__ == "__main__":
    main()

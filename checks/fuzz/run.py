"""Fuzzes one of kit's parsers with atheris, which kit's own environment needn't have.

    python -m checks.fuzz.run uri|simple|placeholders|ranges|class-file|jar [SECONDS]

It goes on after a failure, and prints the shortest text that it has met for each.
"""

import os
import shutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

import atheris

_FUZZED = ["kit.routes", "kit.knowledge_index", "kit.sources", "kit.class_path", "zipfile"]

with atheris.instrument_imports(include=_FUZZED):
    from checks.fuzz import binaries
    from checks.fuzz.invariants import INVARIANTS
    from checks.fuzz.seeds import SEEDS, WORDS

_SLOW_SECONDS = 0.5


def main(name, seconds="600"):
    is_binary = name in binaries.INVARIANTS
    invariant = (INVARIANTS | binaries.INVARIANTS)[name]
    seeds = binaries.seeds(name) if is_binary else [seed.encode() for seed in SEEDS[name]]
    shortest = {}
    executions = 0
    invariant(seeds[0] if is_binary else SEEDS[name][0])
    deadline = time.monotonic() + int(seconds)

    def run_one(data):
        nonlocal executions
        executions += 1
        text = data if is_binary else data.decode(errors="ignore")
        failure = _failure(invariant, text)
        if failure and (failure not in shortest or len(text) < len(shortest[failure])):
            shortest[failure] = text
            print(f"{failure}: {text!r}", flush=True)

        if time.monotonic() > deadline:
            print(
                f"{name}: {executions} executions, {time.process_time():.0f} s of CPU", flush=True
            )
            shutil.rmtree(folder)
            os._exit(bool(shortest))  # libFuzzer would take a SystemExit for a crash.

    with tempfile.TemporaryDirectory() as folder:
        corpus, words = Path(folder, "corpus"), Path(folder, "words")
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed)
        words.write_text("".join(f'"{_escaped(word)}"\n' for word in WORDS.get(name, ["Code"])))

        length = max(1024, *map(len, seeds))
        options = [f"-dict={words}", f"-max_len={length}", f"-artifact_prefix={folder}/"]
        atheris.Setup([sys.argv[0], str(corpus), *options], run_one)
        atheris.Fuzz()


def _failure(invariant, text):
    started = time.process_time()
    try:
        invariant(text)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
    return "slow" if time.process_time() - started > _SLOW_SECONDS else None


def _escaped(word):
    return "".join(f"\\x{byte:02x}" for byte in word.encode())


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Fuzzes one of kit's parsers or its hook with atheris, which kit's own environment needn't have.

    python -m checks.fuzz.run uri|simple|placeholders|ranges|class-file|jar|hook [SECONDS]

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

_PARSERS = ["kit.routes", "kit.knowledge_index", "kit.sources", "kit.class_path", "zipfile"]
_FUZZED = [*_PARSERS, "kit.agent_setup", "kit.project"]

with atheris.instrument_imports(include=_FUZZED):
    from checks.fuzz import binaries, hook
    from checks.fuzz.invariants import INVARIANTS
    from checks.fuzz.seeds import SEEDS, WORDS

_SLOW_SECONDS = 0.5


def main(name, seconds="600"):
    invariant, seeds, dictionary = _target(name)
    is_binary = name not in INVARIANTS
    shortest = {}
    executions = 0
    for seed in seeds:  # The first calls import modules and compile catalogs, which is slow.
        invariant(seed if is_binary else seed.decode())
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
            hook.scratch().cleanup()
            os._exit(bool(shortest))  # libFuzzer would take a SystemExit for a crash.

    with tempfile.TemporaryDirectory() as folder:
        corpus, words = Path(folder, "corpus"), Path(folder, "words")
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed)
        words.write_text("".join(f'"{_escaped(word)}"\n' for word in dictionary))

        length = max(1024, *map(len, seeds))
        options = [f"-dict={words}", f"-max_len={length}", f"-artifact_prefix={folder}/"]
        if name == "hook":  # It runs too few times for the length to grow step by step.
            options.append("-len_control=0")
        atheris.Setup([sys.argv[0], str(corpus), *options], run_one)
        atheris.Fuzz()


def _target(name):
    """Returns the invariant, the seeds and the words to splice in."""
    if name == "hook":
        return hook.hook, hook.seeds(), hook.WORDS
    if name in binaries.INVARIANTS:
        return binaries.INVARIANTS[name], binaries.seeds(name), ["Code"]
    return INVARIANTS[name], [seed.encode() for seed in SEEDS[name]], WORDS[name]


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

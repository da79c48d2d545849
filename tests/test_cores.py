import json
import os
import signal
import subprocess
import sys
from multiprocessing import get_context

import msgspec
import pytest
from msgspec.structs import replace

from kit.validation.report import Report
from tests.marked_projects import report_of, steps

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="nothing forks here"
)

MISTAKES = ["- to: sftp:h?password=k7Qp2vLx&binry=true&allowNullBody=true", "- to: direct:nobody"]


@pytest.mark.parametrize(
    "files",
    [
        {f"app{n}/a.yaml": steps(*MISTAKES) for n in range(210)},
        {"a.yaml": steps(*["- to: log:a"] * 10_001, *MISTAKES)},
        {f"a{n}.yaml": steps(*MISTAKES) for n in range(610)},
    ],
    ids=["many applications", "one large file", "many files"],
)
def test_several_cores_find_what_one_finds(write, kit, files):
    folder = write(files)
    forked = kit("validate", "--camel-version", "4.22.3", "--format", "json")
    findings = [
        (each["file"], each["line"], each["rule"]) for each in json.loads(forked.stdout)["findings"]
    ]

    assert findings == [(each.file, each.line, each.rule) for each in report_of(folder).findings]
    assert len(findings) == 3 * len(files)
    assert "k7Qp2vLx" not in kit("validate", "--camel-version", "4.22.3").stdout


def test_files_in_other_encodings_keep_their_places(write, kit):
    route = '<route><from uri="timer:é"/><to uri="log:é?levl=1"/></route>'
    files = {f"a{n}.yaml": steps("- log: a") for n in range(200)}
    for n in range(0, 200, 10):
        files[f"a{n}.xml"] = f'<?xml version="1.0" encoding="latin1"?>{route}'.encode("latin-1")
        files[f"a{n}a.xml"] = route.encode("utf-16")
        files[f"a{n}b.yaml"] = steps("- to: log:é?levl=1").encode("latin-1")
    folder = write(files)

    forked = kit("validate", "--camel-version", "4.22.3", "--format", "json")

    findings = msgspec.json.decode(forked.stdout, type=Report).findings
    assert findings == tuple(replace(each, excerpt=None) for each in report_of(folder).findings)
    assert sum(each.rule == "unknown-option" for each in findings) == 60


def test_the_jobs_of_a_process_that_dies_are_done_all_the_same():
    program = """
import os, time
from kit.cores import allow_forking, results_of

def job(number, first=os.getpid()):
    time.sleep(0.001)
    return number if os.getpid() == first or number < 100 else os._exit(1)

allow_forking()
print(list(results_of([lambda n=n: job(n) for n in range(600)], True)))
"""
    printed = subprocess.check_output([sys.executable, "-c", program], timeout=60)
    assert json.loads(printed) == list(range(600))


def test_a_caller_may_ignore_the_ends_of_child_processes(write):
    result = subprocess.run(
        [sys.executable, "-m", "kit", "validate", "--camel-version", "4.22.3"],
        cwd=write({f"a{n}.yaml": steps("- log: a") for n in range(200)}),
        preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        capture_output=True,
        timeout=60,
    )
    assert (result.returncode, result.stderr) == (0, b"")


def in_other_processes(jobs, is_worth_it):
    forking = get_context("fork")
    results = forking.SimpleQueue()
    for job in jobs:
        process = forking.Process(target=lambda job=job: results.put(job()))
        process.start()
        yield results.get()
        process.join()

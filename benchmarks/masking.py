"""Shows that masking is linear: the CPU time for hostile lines of two lengths, the slowest first.

python benchmarks/masking.py
"""

import time
from itertools import product

from kit.secrets.masking import masked

HEADS = ("", "password", "?password=", "name: password", '"password"', "x password(", "a://")
HEADS += ("https://h/", "exec:a?args=", '"env": {', "args: [", "a.env]\n", "<password ")
UNITS = (
    *("a", " ", "\n", '"', "'", "\\", "@", ":", "&", "(", ",", "{{", "}", ">", "=", '" + ', "&a"),
    *("password", "password=", "password ", "password(", 'password"', "password: ", "password>"),
    *("?password=RAW(", "{{password:", "value:", 'value="', "value=a ", "a:b@", "Bearer a"),
    *(' a password="" + ', "?password=%s&a=", "name: password ", "\n password: a", "expression:"),
    *(
        "aZ3",
        "/a1b2",
        "?a=",
        "&a=${",
        "{{a",
        "://a",
        "-u a",
        "-p1",
        "-H '",
        "env:{",
        "env]\n",
        "a: ",
    ),
    *("http:", "ws:/", "${", " --password", "args:[", "?args=", "RAW(", "?a=RAW(", "-a", "a-", "0"),
)
SHORT, LONG = 20_000, 160_000


def seconds(head: str, unit: str, length: int) -> float:
    text = head + unit * (length // len(unit)) + "@"
    start = time.process_time()
    masked(text)
    return time.process_time() - start


def main() -> None:
    slowest = sorted(product(HEADS, UNITS), key=lambda each: -seconds(*each, SHORT))[:8]
    for head, unit in slowest:
        short, long = seconds(head, unit, SHORT), seconds(head, unit, LONG)
        print(f"{head + unit!r:40} {short * 1000:7.1f} ms, 8x as long {long * 1000:7.1f} ms")


if __name__ == "__main__":
    main()

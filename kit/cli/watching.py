"""`kit validate --watch`: checks again whenever a file changes."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from watchfiles import DefaultFilter, watch

from kit.errors import KitError
from kit.plain_text import plain
from kit.secrets.masking import masked_message
from kit.validation.report import Report

_CLEAR_SCREEN = "\x1b[2J\x1b[H"


def keep_checking(
    folders: Iterable[Path], check: Callable[[], Report], show: Callable[[Report], None]
) -> None:
    """Shows the report now, and again whenever it differs, until the user interrupts."""
    # The first time-out starts the first check, when the folders are already being watched.
    changes = watch(
        *folders,
        watch_filter=DefaultFilter(),
        rust_timeout=200,
        yield_on_timeout=True,
        raise_interrupt=False,
        ignore_permission_denied=True,
    )
    shown: Report | str | None = None
    for changed in changes:
        if shown is not None and not changed:
            continue
        try:
            outcome: Report | str = check()
        except KitError as error:  # The user may be in the middle of editing the config.
            outcome = f"kit: {plain(masked_message(str(error)))}"
        if outcome == shown:
            continue

        shown = outcome
        if sys.stdout.isatty():
            sys.stdout.write(_CLEAR_SCREEN)
        if isinstance(outcome, str):
            print(outcome, file=sys.stderr)
        else:
            show(outcome)
        sys.stdout.flush()
        print("kit: watching for changes. Press Ctrl+C to stop.", file=sys.stderr)

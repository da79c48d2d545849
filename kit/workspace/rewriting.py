"""Replaces the content of a user's file, and changes nothing else about it."""

import os
import shutil
import signal
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kit.files import replacing
from kit.sources.source import Source
from kit.workspace.workspace import Workspace


class NotWrittenError(Exception):
    """The file was left as it is. The message is a clause, such as "it is read-only"."""


def rewrite(workspace: Workspace, original: Source, data: bytes) -> None:
    """Replaces the file that `original` was read from. Raises NotWrittenError.

    A symbolic link stays, and the file that it leads to is replaced.
    """
    workspace.refresh()
    check_writable(workspace, original.path)
    target = workspace.real_path(original.path)
    try:
        with replacing(target) as temporary:
            temporary.touch(mode=0o600, exist_ok=False)
            _copy_owner(target, temporary)
            shutil.copystat(target, temporary)  # With its access control list and attributes.
            temporary.write_bytes(data)

            # The file has the new content already if another link to it was rewritten.
            if target.read_bytes() not in (original.data, data):
                raise NotWrittenError("it has changed since kit read it")
    except OSError as error:
        raise NotWrittenError(f"it can't be written: {error.strerror or error}") from error


def rewrite_all(files: Sequence[tuple[Workspace, Source, bytes]]) -> None:
    """Replaces all of the files or none. Raises NotWrittenError, with a message that names one."""
    written = []
    with _uninterrupted():
        try:
            for workspace, original, _ in files:
                check_writable(workspace, original.path)
            for workspace, original, data in files:
                rewrite(workspace, original, data)
                written.append((workspace, Source(original.path, data), original.data))
        except NotWrittenError as error:
            cause = f"{original.path.name} in {original.path.parent} is affected, and {error}"
            for workspace, changed, data in written:
                try:
                    rewrite(workspace, changed, data)
                except NotWrittenError as second:
                    cause += f". {changed.path} stays changed, because {second}"
            raise NotWrittenError(cause) from error


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds back Ctrl+C and the like until the block has ended, where the system can."""
    if sys.platform == "win32":
        yield
        return

    former = signal.pthread_sigmask(
        signal.SIG_BLOCK, (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
    )
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, former)


def check_writable(workspace: Workspace, path: Path) -> None:
    """Raises NotWrittenError for a file that kit must leave alone."""
    # A path that the user named may be read wherever it leads, but is never written there.
    target = workspace.real_path(path)
    if not target.is_relative_to(workspace.real_path(workspace.root)):
        raise NotWrittenError("it is outside the repository")

    try:
        status, folder = target.stat(), target.parent.stat()
    except OSError as error:
        raise NotWrittenError(f"it can't be read: {error.strerror or error}") from error

    # The mode is asked too, since the system lets root write to any file.
    if not (status.st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
        raise NotWrittenError("it is read-only")
    if sys.platform != "win32" and not folder.st_mode & stat.S_IWUSR:
        raise NotWrittenError("its folder is read-only")
    # A new file would break the link, and writing in place could change a file anywhere.
    if status.st_nlink > 1:
        raise NotWrittenError("it has other hard links, which may be outside the repository")


def _copy_owner(original: Path, copy: Path) -> None:
    wanted, given = original.stat(), copy.stat()
    if sys.platform != "win32" and (wanted.st_uid, wanted.st_gid) != (given.st_uid, given.st_gid):
        try:
            os.chown(copy, wanted.st_uid, wanted.st_gid)
        except PermissionError as error:
            raise NotWrittenError("kit can't keep its owner and group") from error

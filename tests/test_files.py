import os
import sys
import threading

import pytest

from kit.files import folder_lock, replacing, write_atomically

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="others replace an open file")


def test_a_failure_leaves_the_old_file_alone(write):
    folder = write({"a": b"old"})
    with pytest.raises(ZeroDivisionError), replacing(folder / "a") as temporary:
        temporary.write_bytes(b"new")
        temporary.chmod(0o444)
        raise ZeroDivisionError
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == {"a": b"old"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")
def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "a")
    with pytest.raises(OSError, match="Not a regular file"):
        write_atomically(tmp_path / "a", b"new")
    assert (tmp_path / "a").is_fifo()


def test_it_outlasts_a_short_reader(write):
    file = write({"a": b"old"}) / "a"
    with file.open("rb") as reader:
        closing = threading.Timer(0.2, reader.close)
        closing.start()
        write_atomically(file, b"new")
        closing.join()
    assert file.read_bytes() == b"new"


@windows_only
def test_a_file_that_stays_open_is_named(write):
    folder = write({"a": b"old"})
    with (folder / "a").open("rb"), pytest.raises(PermissionError, match="another program") as held:
        write_atomically(folder / "a", b"new")
    assert held.value.filename == str(folder / "a")
    assert list(folder.iterdir()) == [folder / "a"]


def test_a_locked_folder_makes_no_other_folder_wait(tmp_path):
    def write_in_other():
        with folder_lock(tmp_path / "other"):
            write_atomically(tmp_path / "other/a", b"new")

    with folder_lock(tmp_path / "held"):
        writer = threading.Thread(target=write_in_other)
        writer.start()
        writer.join(60)
        assert (tmp_path / "other/a").exists()

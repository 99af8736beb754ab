import os
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from rebandit._utils import files
from rebandit._utils.files import atomic, write_text


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("given", [0o600, 0o664, 0o444], ids=oct)
def test_a_file_keeps_its_mode_and_links_and_is_private_until_it_is_whole(tmp_path, given):
    path, link = tmp_path / "a.txt", tmp_path / "links" / "current.txt"
    path.write_text("old")
    path.chmod(given)
    os.utime(path, (0, 0))
    link.parent.mkdir()
    link.symlink_to("../a.txt")
    with atomic(link) as partial:
        partial.write_text("new")
        assert (mode(partial), mode(partial.parent) & 0o77, path.read_text()) == (0o600, 0, "old")
    assert (link.is_symlink(), path.read_text(), mode(path)) == (True, "new", given)
    assert path.stat().st_mtime > 0


def test_a_new_file_has_the_usual_mode_and_may_have_the_longest_name(tmp_path):
    (tmp_path / "usual").touch()
    write_text("new", path := tmp_path / ("x" * 255))
    assert mode(path) == mode(tmp_path / "usual")


def test_a_linked_folder_is_replaced_whole(tmp_path):
    (tmp_path / "store").mkdir(0o750)
    (tmp_path / "store" / "old").touch()
    (tmp_path / "link").symlink_to("store")
    with atomic(tmp_path / "link") as partial:
        partial.mkdir()
        (partial / "new").touch()
    assert sorted(each.name for each in tmp_path.rglob("*")) == ["link", "new", "store"]
    assert mode(tmp_path / "store") == 0o750


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to any group")
def test_a_group_is_kept_or_else_its_rights_pass_to_no_other(tmp_path, monkeypatch):
    write_text("old", path := tmp_path / "a.txt")
    os.chown(path, 1234, 5678)
    path.chmod(0o640)
    write_text("new", path)
    assert (path.stat().st_uid, path.stat().st_gid, mode(path)) == (1234, 5678, 0o640)
    monkeypatch.setattr(os, "chown", lambda *_: None)
    write_text("newer", path)
    assert mode(path) == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with ThreadPoolExecutor() as threads:
        read = threads.submit(path.read_text)
        write_text("new", path)
    assert (read.result(), path.is_fifo()) == ("new", True)


def test_what_a_killed_writer_left_is_cleared_and_a_live_one_goes_on(tmp_path):
    program = """if True:
        import os, runpy, sys
        with runpy.run_path(sys.argv[1])["atomic"](sys.argv[2]) as partial:
            partial.write_text("half")
            os.kill(os.getpid(), 9)
    """
    path = tmp_path / "a.txt"
    with atomic(path) as live:
        live.write_text("last")
        subprocess.run([sys.executable, "-c", program, files.__file__, path], check=False)
        (tmp_path / ".partial-0123abcd-a.txt").touch()
        assert len(list(tmp_path.iterdir())) == 3
        write_text("first", path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["last"]


def test_a_writer_cannot_take_back_a_folder_that_is_being_cleared(tmp_path, monkeypatch):
    (unlocked := tmp_path / ".partial-0123abcd-a").mkdir()
    rmtree, claims = shutil.rmtree, []

    def claim_midway(folder, **options):
        monkeypatch.undo()
        (folder / "lock").unlink()
        with files._claim(unlocked, tmp_path / "a", without_locks=True) as ours:
            claims.append(ours)
        rmtree(folder, **options)

    monkeypatch.setattr(shutil, "rmtree", claim_midway)
    write_text("new", tmp_path / "a")
    assert (claims, [each.name for each in tmp_path.iterdir()]) == ([False], ["a"])


def test_many_writers_of_one_path_all_succeed(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda n: write_text(str(n % 10) * 999, tmp_path / "a"), range(300)))
    (only,) = tmp_path.iterdir()
    assert len(set(only.read_text())) == 1

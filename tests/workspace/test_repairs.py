"""Better scans, deleted folders, removal and backups."""

import shutil
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
from PIL import Image

from studio.backup import back_up
from studio.client import Unreachable
from tests.any_order import picture


def rescan(team, name):
    with Image.open(team.scans / "p1.png") as scan:
        scan.resize((scan.width * 2, scan.height * 2)).save(team.folder / name)
    return team.folder / name


def test_a_better_scan_keeps_the_corrections(team):
    team.submit("p1", "aba n. rain")
    team.run("sync")
    before, better = team.task("p1")["data"]["image"], rescan(team, "p1.png")
    assert "--replace" in team.run("import", better, code=2).err
    assert "no page better" in team.run("import", rescan(team, "better.png"), "--replace", code=2).err

    assert team.ask("import", better, "--replace")["replaced"] == ["p1"]
    assert team.book.store.pages.scan("p1").data == better.read_bytes()
    assert "aba n. rain" in team.export() and team.task("p1")["data"]["image"] != before


def test_a_deleted_folder_breaks_only_its_own_dictionary_and_is_restored(team, headword):
    team.run("retry", "--max-cost", 3)
    shutil.rmtree(team.workspace / "dictionaries" / "book")
    outcome = headword("status")
    assert outcome.code == 0 and 'headword restore "book"' in outcome.out
    assert team.ask("restore")["settings"] and team.ask("status")["cost"]["budget"] == 3


def test_a_removed_page_comes_back_with_its_history_and_questions(team):
    team.submit("p1", "aba n. rain", note="Ask the elder", user=2)
    team.run("questions", "--answer", team.ask("questions")["questions"][0]["id"], "Yes")
    number = team.ask("replace", "rain", "rains", "--apply")["id"]
    team.run("import", rescan(team, "p1.png"), "--replace")
    history = team.ask("history", "p1")

    assert "--yes" in team.run("remove", "--pages", "p1", code=2).err
    copy = team.ask("remove", "--pages", "p1", "--yes")["copy"]
    assert sorted(file.name for file in (team.workspace / "images" / "book").iterdir()) == [
        "p2.png",
        "p3.png",
    ]
    assert list(team.ask("status")["pages"]) == ["p2", "p3"] and not team.ask("status")["problems"]

    assert team.ask("backup", "--restore", copy)["restored"] == {"book": ["p1"]}
    assert team.ask("history", "p1") == history and team.ask("backup", "--restore", copy)["restored"] == {}
    [question] = team.ask("questions")["questions"]
    assert (question["author"], question["answers"][0]["text"]) == ("Ben", "Yes")
    team.run("replace", "--undo", number)
    assert "aba n. rain\n" in team.export()


def test_a_backup_overwrites_nothing_and_brings_back_lost_scans(team):
    team.submit("p1", "aba n. rain")
    team.run("backup", "--out", backup := team.folder / "backup.zip")
    assert "exists" in team.run("backup", "--out", backup, code=2).err
    team.update("p1", "aba n. later")
    shutil.rmtree(team.workspace / "images" / "book")
    team.run("backup", "--restore", backup)
    assert "aba n. later" in team.export() and team.book.store.pages.scan("p2").data == picture("p2")

    team.run("backup", "--restore", backup, "--workspace", team.folder / "then")
    assert "aba n. rain" in team.export("--workspace", team.folder / "then")


@pytest.mark.parametrize("fault", ["no zip", "cut short", "no store", "no database"])
def test_a_damaged_backup_is_refused_and_leaves_no_workspace(fault, team):
    team.run("backup", "--out", backup := team.folder / "backup.zip")
    if fault in ("no zip", "cut short"):
        backup.write_bytes(b"text" if fault == "no zip" else backup.read_bytes()[:-200])
    else:
        with ZipFile(backup, "w") as archive:
            archive.writestr("images/book/p1.png" if fault == "no store" else "store.sqlite", "text " * 100)
    new = team.folder / "new"
    assert "backup.zip" in team.run("backup", "--restore", backup, "--workspace", new, code=2).err
    assert not list(new.glob("*"))


def test_a_backup_writes_nothing_outside_the_workspace(team):
    copy = team.ask("remove", "--pages", "p1", "--yes")["copy"]
    with ZipFile(copy) as archive:
        store = archive.extract("store.sqlite", team.folder / "unpacked")
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute("UPDATE pages SET file = '../../../outside.png'")
    with ZipFile(odd := team.folder / "odd.zip", "w") as archive:
        archive.write(store, "store.sqlite")
        archive.writestr("images/../../../outside.png", "text")
    assert "no proper file name" in team.run("backup", "--restore", odd, code=2).err
    assert not list(team.folder.rglob("outside.png"))


def test_a_page_that_was_imported_anew_is_named_when_its_copy_has_corrections(team):
    team.submit("p1", "aba n. rain")
    copy = team.ask("remove", "--pages", "p1,p2", "--yes")["copy"]
    team.run("import", team.scans / "p1.png", "--drafts", team.drafts)
    assert "--pages p1`" in team.run("backup", "--restore", copy, code=2).err
    assert list(team.ask("status")["pages"]) == ["p1", "p2", "p3"]

    team.run("remove", "--pages", "p1", "--yes")
    assert team.ask("backup", "--restore", copy)["restored"] == {"book": ["p1"]}
    assert "aba n. rain" in team.export()


def test_a_backup_goes_on_when_a_file_is_deleted_meanwhile(team):
    def delete_a_scan(*_):
        (team.workspace / "images" / "book" / "p3.png").unlink(missing_ok=True)

    with ZipFile(back_up(team.book.workspace, team.folder / "backup.zip", delete_a_scan)) as archive:
        assert "images/book/p2.png" in archive.namelist() and archive.testzip() is None


def test_a_backup_says_so_when_the_existing_server_does_not_answer(team, monkeypatch, caplog):
    def no_answer(*_):
        raise Unreachable("Label Studio does not answer.")

    team.book.store.move_to("https://labels.example.org", rebuilding=False)
    monkeypatch.setattr(team.studio, "overview", no_answer)
    team.run("backup", "--out", team.folder / "monday.zip")
    assert "lacks any work on book since its last sync. Label Studio does not answer." in caplog.text


def test_what_is_submitted_while_a_removal_makes_its_copy_is_in_the_copy(team, monkeypatch):
    def slowly(*arguments):
        if not team.task("p1")["annotations"]:
            team.submit("p1", "aba n. rain")
        return back_up(*arguments)

    monkeypatch.setattr("studio.backup.back_up", slowly)
    copy = team.ask("remove", "--pages", "p1", "--yes")["copy"]
    team.run("backup", "--restore", copy)
    assert "aba n. rain" in team.export() and len(list((team.workspace / "removed").iterdir())) == 1

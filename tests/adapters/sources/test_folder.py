import os
import shutil

import pytest

from adapters.sources.folder import published_url
from adapters.sources.registry import open_source
from tests.adapters.formats.reading import Index, zipped

TEXTS = {"a.md": "Alpha", "sub/b.TXT": "Beta"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs/sub").mkdir(parents=True)
    for name, text in TEXTS.items():
        (tmp_path / "docs" / name).write_text(text)
    return tmp_path / "docs"


def indexed(path, **options):
    return Index(open_source(str(path), **options)).refresh()


def test_a_refresh_reads_what_changed_and_drops_what_is_gone(folder):
    index = indexed(folder)
    assert index.refresh().read == []
    before = (folder / "a.md").stat()
    (folder / "a.md").write_text("Omega")
    os.utime(folder / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    (folder / "sub/b.TXT").unlink()
    assert index.refresh().texts == {"a.md": "Omega"}


def test_a_single_file_is_a_source(folder):
    assert indexed(folder / "a.md").texts == {"a.md": "Alpha"}


def test_a_missing_or_unmounted_folder_deletes_nothing(folder):
    index = indexed(folder)
    shutil.rmtree(folder)
    assert "no such file" in index.refresh().error
    folder.mkdir()
    assert "is empty" in index.refresh().error
    assert index.texts == TEXTS


def test_a_damaged_file_keeps_its_text_and_an_emptied_one_loses_it(folder):
    index = indexed(folder)
    (folder / "a.md").write_bytes(bytes(range(32)) * 9)
    (folder / "sub/b.TXT").write_text("\n")
    assert index.refresh().skipped == {"a.md": "binary data, not text"}
    assert index.texts == {"a.md": "Alpha", "sub/b.TXT": ""}


def test_hidden_files_secrets_and_links_that_lead_out_are_left_out(folder):
    (folder / ".git").mkdir()
    for name in (".env", ".git/x.md", "~$a.docx", "credentials.json", "../outside.md"):
        (folder / name).write_text("hunter2")
    (folder / "out.md").symlink_to("../outside.md")
    (folder / "env.txt").symlink_to(".env")
    (folder / "sub/loop").symlink_to("..")
    os.mkfifo(folder / "pipe.txt")
    index = indexed(folder)
    assert index.texts == TEXTS
    assert index.skipped == {
        "credentials.json": "its name suggests that it holds secrets",
        "env.txt": "a link to a hidden or secret file",
        "out.md": "a link that leads out of the folder",
        "pipe.txt": "not a regular file",
    }


def test_a_kubernetes_volume_is_read_through_its_links(tmp_path, folder):
    volume = tmp_path / "volume"
    volume.mkdir()
    folder.rename(volume / "..2024")
    for name in ("a.md", "sub"):
        (volume / name).symlink_to(f"..2024/{name}")
    assert indexed(volume).texts == TEXTS


def test_an_archives_documents_follow_it_and_outlive_its_damage(tmp_path):
    path = tmp_path / "x.zip"
    path.write_bytes(zipped({"a.md": "A", "b.md": "B"}))
    index = indexed(tmp_path)
    assert index.refresh().read == []
    path.write_bytes(b"PK")
    assert set(index.refresh().texts) == {"x.zip/a.md", "x.zip/b.md"}
    path.write_bytes(zipped({"b.md": "C"}))
    assert index.refresh().texts == {"x.zip/b.md": "C"}


def test_an_archive_that_was_left_halfway_is_read_again(tmp_path):
    (tmp_path / "x.zip").write_bytes(zipped({"a.md": "A", "b.md": "B"}))
    source = open_source(str(tmp_path))
    first = next(source.scan({}))
    assert [each.title for each in source.scan({first.path: first.fingerprint})] == ["a", "b"]


def test_a_new_base_url_reaches_unchanged_files(folder):
    index = indexed(folder)
    index.source = open_source(str(folder), base_url="https://example.com/help/")
    assert index.refresh()["a.md"].url == "https://example.com/help/a"


@pytest.mark.parametrize(
    ("base", "path", "url"),
    [
        ("/help", "billing/index.md", "/help/billing/"),
        ("/help", "price list #2.pdf", "/help/price%20list%20%232.pdf"),
        ("/org/repo/blob/main", "a.md", "/org/repo/blob/main/a.md"),
        ("/{stem}.html", "sub/a.md", "/sub/a.html"),
    ],
)
def test_a_page_links_to_where_it_is_published(base, path, url):
    assert published_url(f"https://example.com{base}", path) == f"https://example.com{url}"

"""A throwaway MediaWiki on loopback: Debian's package, with SQLite and PHP's built-in server.

    with running_wiki(folder, {"Tokyo": "'''Tokyo''' is ...", "Edo": "#REDIRECT [[Tokyo]]"}) as url:
        ...

As on Wikipedia, `__DISAMBIG__` in a page's own text marks it as a disambiguation page.
"""

import os
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from xml.sax.saxutils import escape

PROGRAM = Path("/usr/share/mediawiki")
PACKAGES = "mediawiki php-cli php-sqlite3 php-mbstring php-xml php-intl"

# In place of the installer's file, which has Debian's system-wide cache and log folders.
_SETTINGS = """<?php
$wgSitename = 'Testwiki';
$wgServer = getenv('WIKI_SERVER');
$wgScriptPath = '';
$wgSecretKey = getenv('WIKI_KEY');
$wgDBtype = 'sqlite';
$wgDBname = 'wiki';
$wgSQLiteDataDir = __DIR__ . '/data';
$wgCacheDirectory = __DIR__ . '/cache';
$wgTmpDirectory = __DIR__ . '/tmp';
$wgUploadDirectory = __DIR__ . '/images';
$wgLocalisationCacheConf['store'] = 'array';
$wgPingback = false;
$wgUseInstantCommons = false;
$wgEnableEmail = false;
$wgJobRunRate = 0;
$wgGroupPermissions['*']['edit'] = false;
$wgGroupPermissions['*']['createaccount'] = false;
wfLoadExtensions(['Cite', 'ParserFunctions']);

// What Wikipedia's Disambiguator does. Debian does not ship that extension.
$wgExtensionMessagesFiles['Disambiguation'] = __DIR__ . '/magic.php';
$wgHooks['GetDoubleUnderscoreIDs'][] = function (&$ids) { $ids[] = 'disambiguation'; };
"""
_MAGIC = "<?php $magicWords = ['en' => ['disambiguation' => [1, '__DISAMBIG__']]];"


def is_installed() -> bool:
    return (PROGRAM / "api.php").exists() and shutil.which("php") is not None


@contextmanager
def running_wiki(
    folder: Path, articles: Mapping[str, str], *, extracts: bool = True, private: bool = False
) -> Iterator[str]:
    """Gives the URL of its api.php. `articles` maps titles to wikitext.

    Everything is written under `folder`, which must not hold a wiki yet.
    """
    folder = folder.absolute()
    for name in ("data", "cache", "tmp", "installer"):
        (folder / name).mkdir(parents=True)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = f"http://127.0.0.1:{port}"
    environment = {
        "PATH": os.environ["PATH"],
        "TMPDIR": str(folder / "tmp"),
        "MW_CONFIG_FILE": str(folder / "LocalSettings.php"),
        "WIKI_SERVER": server,
        "WIKI_KEY": secrets.token_hex(32),
    }
    _install(folder, environment, extracts=extracts, private=private)
    _import(folder, environment, articles)
    with (folder / "server.log").open("w") as log:
        process = subprocess.Popen(
            ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", PROGRAM],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        _wait_until_started(process, folder / "server.log")
        yield f"{server}/api.php"
    finally:
        process.kill()
        process.wait()


def _install(folder: Path, environment: dict[str, str], *, extracts: bool, private: bool) -> None:
    _maintain(
        environment,
        "install.php",
        "--dbtype=sqlite",
        "--dbname=wiki",
        f"--dbpath={folder / 'data'}",
        f"--confpath={folder / 'installer'}",
        f"--server={environment['WIKI_SERVER']}",
        f"--pass={secrets.token_hex(16)}",
        "Testwiki",
        "Admin",
    )
    settings = _SETTINGS
    if extracts:
        settings += "wfLoadExtension('TextExtracts');\n"
    if private:
        settings += "$wgGroupPermissions['*']['read'] = false;\n"
    (folder / "LocalSettings.php").write_text(settings)
    (folder / "magic.php").write_text(_MAGIC)


def _import(folder: Path, environment: dict[str, str], articles: Mapping[str, str]) -> None:
    """Parsing is most of the cost, and only a disambiguation page needs it ahead of time."""
    marked = {title: text for title, text in articles.items() if "__DISAMBIG__" in text}
    plain = {title: text for title, text in articles.items() if title not in marked}
    for pages, options in ((plain, ["--no-updates"]), (marked, [])):
        if pages:
            (folder / "dump.xml").write_text(_dump(pages), encoding="utf-8")
            _maintain(environment, "importDump.php", *options, str(folder / "dump.xml"))
    _maintain(environment, "rebuildtextindex.php")


def _dump(articles: Mapping[str, str]) -> str:
    # Later than the installer's Main Page, so that an article of that name replaces it.
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 1))
    pages = "".join(
        f"<page><title>{escape(title)}</title><revision><timestamp>{now}</timestamp>"
        "<contributor><username>Admin</username></contributor>"
        f'<text xml:space="preserve">{escape(text)}</text></revision></page>\n'
        for title, text in articles.items()
    )
    namespace = "http://www.mediawiki.org/xml/export-0.11/"
    return f'<mediawiki xmlns="{namespace}" version="0.11">\n{pages}</mediawiki>'


def _maintain(environment: dict[str, str], script: str, *arguments: str) -> None:
    done = subprocess.run(
        ["php", PROGRAM / "maintenance" / script, *arguments],
        cwd=environment["TMPDIR"],
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{script}: {done.stdout}{done.stderr}")


def _wait_until_started(process: subprocess.Popen[bytes], log: Path) -> None:
    """By its log: an open port could be that of another process, which took it meanwhile."""
    deadline = time.monotonic() + 30
    while ") started" not in log.read_text():
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"PHP's server did not start: {log.read_text()}")
        time.sleep(0.02)

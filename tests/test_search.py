"""`scans index`, `scans search` with its pages, and `trainer map` of such an index."""

import http.client
import json
import os
import pty
import re
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from urllib.parse import urlsplit

import psutil
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from bench.references import tesseract

HOSTILE = "<img src=x onerror=alert(1)>"
NOTICE = f"Lost, a ſilver ſnuff-|box, marked {HOSTILE}|and a gold tooth-|pick."


def write_notice(folder):
    """A large blank page, whose only text is in its layout file, near the lower right corner."""
    Image.new("L", (4000, 4000), 230).save(folder / f"{HOSTILE}.png")
    lines = "".join(
        f'<span class="ocr_line" title="bbox 3000 {3000 + 30 * i} 3500 {3020 + 30 * i}">'
        f"{line.replace('<', '&lt;')}</span>"
        for i, line in enumerate(NOTICE.split("|"))
    )
    block = f'<p class="ocr_par" title="bbox 3000 3000 3500 3110">{lines}</p>'
    page = f'<html><body><div class="ocr_page" title="bbox 0 0 4000 4000">{block}</div></body></html>'
    (folder / f"{HOSTILE}.hocr").write_text(page)


@pytest.fixture(scope="module")
def work(run, tmp_path_factory):
    """Bare scans in scans/, one of two pages, with their truth in made/ and their index in index/."""
    folder = tmp_path_factory.mktemp("search")
    (folder / "scans").mkdir()
    texts = [
        "The brig Patience struck upon the rocks in a violent gale, and all her crew were drowned.",
        "To be sold by auction on Monday, tables, chairs, feather beds and two looking-glasses.",
        "Doctor Hale's drops cure the most obstinate cough, ague and fever in three days.",
    ]
    (folder / "texts.csv").write_text("text,label\n" + "".join(f'"{t}",{i}\n' for i, t in enumerate(texts)))
    run("glueviz", "build", "--data", "texts.csv", "--format", "files", "--out", "made", cwd=folder)
    wreck, sale, cure = map(Image.open, sorted(folder.glob("made/train-*/*.png")))
    wreck.save(folder / "scans/wreck.png")
    sale.save(folder / "scans/adverts.tif", save_all=True, append_images=[cure])
    write_notice(folder / "scans")
    run("scans", "index", "scans", "--out", "index", cwd=folder)
    return folder


@pytest.fixture
def search(run, work):
    def hits(*args, index="index", **options):
        done = run("scans", "search", index, *args, **{"cwd": work} | options)
        return [json.loads(line) for line in done.stdout.splitlines()]

    return hits


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("a shipwreck", ("wreck.png", 1)),
        ("second-hand furniture", ("adverts.tif", 1)),
        ("patent medicine", ("adverts.tif", 2)),
        ("obftinate congh", ("adverts.tif", 2)),
    ],
)
def test_subjects_and_misspelt_words_find_their_page(search, query, place):
    first, second = search(query, "--top", 2)
    assert (first["source"], first["page"]) == place
    assert first["score"] > second["score"]
    assert first["boxes"]


def test_tesseract_reads_the_phrase_in_its_box(search, work):
    (hit,) = search("violent", "--exact")
    (box,) = hit["boxes"]
    cut = Image.open(work / hit["path"]).crop((box["x0"] - 2, box["y0"] - 2, box["x1"] + 2, box["y1"] + 2))
    assert (
        tesseract.read([cut.resize((3 * cut.width, 3 * cut.height))], tesseract.LINE)[0].strip() == "violent"
    )


def test_an_exact_search_takes_the_archives_text_and_needs_no_model(run, search, work, tmp_path):
    offline = {
        "env": os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    }
    (hit,) = search("Gold toothpick", "--exact", **offline)
    assert hit["text"] == f"Lost, a ſilver ſnuffbox, marked {HOSTILE} and a gold toothpick."
    assert [box["y0"] for box in hit["boxes"]] == [3060, 3090]
    assert len(search("silver snuff-box", "--exact", **offline)) == 1
    assert search("silver toothpick", "--exact", **offline) == []
    said = run("scans", "search", work / "index", "silver", status=1, **offline).stderr
    assert "all-MiniLM-L6-v2" in said
    assert "--exact" in said


def test_a_terminal_gets_a_list(program, work):
    ours, theirs = pty.openpty()
    subprocess.run(
        [program("scans"), "search", "index", "--exact", "crew"], cwd=work, stdout=theirs, check=True
    )
    shown = re.sub(r"\x1b\[[\d;]*m", "", os.read(ours, 9999).decode())
    os.close(ours)
    os.close(theirs)
    assert re.fullmatch(
        r" 1. scans/wreck.png, page 1\s+.*The brig Patience.*\r\n    .*crew were drowned.\s+", shown
    )


def test_running_again_follows_the_folder(run, search, work, tmp_path):
    for name in ("scans", "index"):
        shutil.copytree(work / name, tmp_path / name)
    assert os.fsencode(work) not in (tmp_path / "index/passages.sqlite").read_bytes()
    (tmp_path / "scans/adverts.tif").unlink()
    (tmp_path / "scans/torn.png").write_bytes((work / "scans/wreck.png").read_bytes()[:300])
    shutil.copy(work / "scans/wreck.png", tmp_path / "scans/copy.png")
    said = run("scans", "index", "scans", "--out", "index", cwd=tmp_path, status=3).stderr
    assert "set aside torn.png" in said
    assert "1 page added, 1 set aside and 1 scan dropped" in said
    assert {hit["source"] for hit in search("auction", cwd=tmp_path)} == {
        "copy.png",
        "wreck.png",
        f"{HOSTILE}.png",
    }
    Image.new("L", (368, 368)).save(tmp_path / "scans/wreck.png")
    said = run("scans", "search", "index", "brig", "--out", "hits.html", cwd=tmp_path, status=3).stderr
    assert "wreck.png has changed since it was indexed" in said


def rows(index, query):
    with closing(sqlite3.connect(f"file:{index}/passages.sqlite?mode=rw", uri=True, timeout=60)) as database:
        return database.execute(query).fetchall()


def test_a_killed_run_is_finished_by_the_next(program, run, work, tmp_path):
    page = Image.open(work / "scans/wreck.png")
    page.save(tmp_path / "book.tif", save_all=True, append_images=[page] * 23)
    command = ["index", tmp_path / "book.tif", "--model", "none", "--out", tmp_path / "index"]
    with subprocess.Popen([program("scans"), *command, "--workers", "1"]) as process:
        saved = 0
        while not saved and process.poll() is None:
            time.sleep(0.01)
            with suppress(sqlite3.OperationalError):  # it has no tables yet
                saved = len(rows(tmp_path / "index", "SELECT id FROM pages"))
        process.kill()
    added = int(re.search(r"(\d+) pages? added", run("scans", *command).stderr)[1])
    assert added <= 24 - saved < 24
    assert sorted(rows(tmp_path / "index", "SELECT number FROM pages")) == [(n + 1,) for n in range(24)]
    assert rows(tmp_path / "index", "SELECT DISTINCT passages FROM grams") == [(24,)]


@pytest.fixture(scope="module")
def server(program, work):
    with subprocess.Popen(
        [program("scans"), "search", work / "index", "--serve"], stdout=subprocess.PIPE
    ) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline().decode())[0]
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_the_server_gives_only_indexed_scans_to_this_machine(server):
    process, url = server

    def status(path, method="GET", **headers):
        with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
            connection.request(method, path, headers=headers)
            return connection.getresponse().status

    listening = [c for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"]
    assert [c.laddr.ip for c in listening] == ["127.0.0.1"]
    assert status("/picture/2?box=0,0,99,99") == status("/", Host="localhost:9000") == 200
    assert status("/", Host="example.org") == status("/page/1", Host="localhost.example.org") == 403
    for path in ("/passages.sqlite", "/picture/99?box=0,0,9,9", "/picture/..%2Ftexts.csv", "/page/wreck.png"):
        assert status(path) == 404
    assert status("/picture/2?box=9,9,0,0") == status("/?q=%21") == 400
    assert status("/", "POST") == 405


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        yield browser.new_page(viewport={"width": 1200, "height": 800})
        browser.close()


def assert_pictures_show(tab, count):
    assert tab.evaluate("Promise.all([...document.images].map((i) => i.decode()))") == [None] * count


def test_a_search_in_chromium_leads_to_the_place_on_the_page(server, tab):
    tab.goto(server[1])
    tab.get_by_role("searchbox").fill(f'"marked {HOSTILE}')
    tab.get_by_label("Exact phrase").check()
    tab.get_by_role("button", name="Search").click()
    assert HOSTILE in tab.locator(".text").inner_text()
    assert tab.locator("h2").inner_text() == f"{HOSTILE}.png, page 1"
    assert tab.get_by_role("searchbox").input_value() == f'"marked {HOSTILE}'
    assert_pictures_show(tab, 1)
    tab.locator("figure").click()
    tab.wait_for_url("**/page/**")
    assert_pictures_show(tab, 1)
    page, mark = tab.locator("img").bounding_box(), tab.locator(".mark").bounding_box()
    assert page["width"] > 3000
    assert 0 < mark["x"] < 1200 - mark["width"]
    assert 50 < mark["y"] < 800 - mark["height"]
    assert (mark["y"] - page["y"]) / page["height"] == pytest.approx(3030 / 4000, abs=0.001)


def test_the_page_of_hits_and_the_map_stand_alone(run, search, work, tab, tmp_path):
    search("silver snuffbox", "--out", tmp_path / "hits.html")
    tab.goto((tmp_path / "hits.html").as_uri())
    assert_pictures_show(tab, 4)
    assert tab.locator("article").first.locator("mark").all_inner_texts() == ["ſilver ſnuffbox"]
    assert tab.locator("article").first.locator(".mark").count() == 2
    run("trainer", "map", work / "index", "--out", tmp_path / "map.html")
    tab.goto((tmp_path / "map.html").as_uri())
    assert tab.title() == "4 of 4 passages in index"
    assert_pictures_show(tab, 5)
    assert "obstinate" in tab.locator("#map img[alt='adverts.tif, page 2']").get_attribute("data-text")

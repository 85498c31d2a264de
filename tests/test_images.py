"""Images as archives and scanners save them, made here by Pillow, tifffile and qpdf from one page."""

import io
import json
import re
import subprocess

import numpy as np
import pyarrow.parquet as pq
import pytest
import servers
import tifffile
from PIL import Image


@pytest.fixture(scope="module")
def page(run, tmp_path_factory):
    """A clean page of 500 by 600 pixels."""
    out = tmp_path_factory.mktemp("page")
    flags = ["--recipe", "clean", "--page-size", "500x600", "--channels", 1, "--count", 1]
    run("synth", "generate", *flags, "--format", "files", "--out", out)
    return Image.open(next(out.rglob("*.png"))).convert("L")


def read_back(run, folder):
    """Gives each page's pixels as Foxing reads them."""
    out = folder / ".read"
    run("synth", "degrade", folder, "--severity", 0, "--channels", 1, "--out", out)
    return {path.stem: np.asarray(Image.open(path).convert("L")).astype(int) for path in out.glob("*.png")}


def assert_same(found, page, names, tolerance):
    assert sorted(found) == sorted(names)
    for name, pixels in found.items():
        assert np.abs(pixels - np.asarray(page)).mean() <= tolerance, name


def crops(run, source, out, *flags, **options):
    run("scans", "crop", source, "--validation", 0, *flags, "--out", out, **options)
    return pq.read_table(out / "train-00000.parquet").to_pylist()


def size_in(layout):
    return tuple(map(int, re.search(r'imageWidth="(\d+)" imageHeight="(\d+)"', layout.read_text()).groups()))


def test_formats_are_known_by_their_bytes(run, page, tmp_path):
    formats = {
        "a.001": "TIFF",
        "b": "PNG",
        "c.bmp": "BMP",
        "d.pgm": "PPM",
        "e.jfif": "JPEG",
        "f.avif": "AVIF",
    }
    for name, kind in formats.items():
        page.save(tmp_path / name, kind, **({"quality": 100} if kind in ("JPEG", "AVIF") else {}))
    page.convert("RGB").save(tmp_path / "g.bmp")
    page.convert("RGB").save(tmp_path / "h.ppm")
    levels = np.asarray(page).astype(int)
    (tmp_path / "i.pnm").write_bytes(
        b"P5\n# one\n# two\n500 600\n1020\n" + (4 * levels).astype(">u2").tobytes()
    )
    (tmp_path / "j.pgm").write_text("P2 500 600 255\n" + " ".join(map(str, levels.flat)))
    assert_same(read_back(run, tmp_path), page, "abcdefghij", 0.5)


def test_bitmaps_whole_and_cut(run, page, tmp_path):
    bitmap = page.convert("1", dither=Image.Dither.NONE)
    bitmap.save(tmp_path / "a.pbm")
    bitmap.save(tmp_path / "b.bmp")
    (tmp_path / "c.pbm").write_text(
        "P1 500 600\n" + "\n".join("".join(map(str, 1 - row)) for row in np.asarray(bitmap))
    )
    assert_same(read_back(run, tmp_path), bitmap.convert("L"), "abc", 0)
    for name in ("a.pbm", "b.bmp", "c.pbm"):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-999])
    (tmp_path / "d.djvu").write_bytes(b"AT&TFORM")
    told = run("scans", "layout", tmp_path, "--out", tmp_path / ".out", status=3).stderr
    assert told.count("corrupt or truncated") == 3
    assert "passed over 1 file" in told


@pytest.mark.parametrize("channels", [1, 3])
def test_deep_tiffs(run, page, tmp_path, channels):
    share = np.asarray(page.convert("RGB") if channels == 3 else page) / 255
    whites = [
        ("f4", 255),
        ("f4", 65535),
        ("u2", 4095),
        ("u2", 65535),
        ("i2", 32767),
        ("u4", 2**32 - 1),
        ("i4", 255),
    ]
    whites += [("f4", 1)] if channels == 1 else []  # in colour, that is linear light
    for kind, white in whites:
        photometric = "rgb" if channels == 3 else "minisblack"
        tifffile.imwrite(
            tmp_path / f"{kind}-{white}.tif", (share * white).astype(kind), photometric=photometric
        )
    assert_same(read_back(run, tmp_path), page, [f"{kind}-{white}" for kind, white in whites], 1)


def test_a_thumbnail_is_no_page(run, page, tmp_path):
    full, third, tiny = (np.asarray(page.reduce(factor)) for factor in (1, 3, 5))
    for name, images in {
        "marked": [(third, {"subfiletype": 1}), (full, {})],
        "unmarked": [(tiny, {}), (full, {})],
        "after": [(full, {}), (tiny, {})],
        "nested": [(third, {"subfiletype": 1, "subifds": 1}), (full, {})],
    }.items():
        with tifffile.TiffWriter(tmp_path / f"{name}.tif") as tiff:
            for image, options in images:
                tiff.write(image, **options)
    assert_same(read_back(run, tmp_path), page, ["marked", "unmarked", "after", "nested"], 0)


@pytest.mark.parametrize(
    ("name", "size"), [("a.tif", (500, 300)), ("a.jpg", (250, 600)), ("a.bmp", (500, 300))]
)
def test_pixels_that_are_not_square(run, page, tmp_path, name, size):
    page.save(tmp_path / "square.png")
    page.resize(size).save(tmp_path / name, dpi=(size[0] / 2.5, size[1] / 3))
    wanted = crops(run, tmp_path / "square.png", tmp_path / "square")
    detected = crops(run, tmp_path / name, tmp_path / "detected")
    run("scans", "layout", tmp_path / name, "--out", tmp_path)
    assert size_in(tmp_path / "a.xml") == size
    for rows in (detected, crops(run, tmp_path / name, tmp_path / "given", "--layout", "files")):
        assert rows[-1]["offset"] == pytest.approx(wanted[-1]["offset"], abs=25)
        last, square = rows[-1]["regions"][-1], wanted[-1]["regions"][-1]
        assert last["y1"] / size[1] == pytest.approx(square["y1"] / 600, abs=0.02)


def pdf_of(page):
    data = io.BytesIO()
    page.save(data, "PDF", resolution=120)
    return data.getvalue()


def test_locked_and_misindexed_pdfs_keep_their_resolution(run, page, tmp_path):
    (tmp_path / ".open").write_bytes(pdf_of(page))
    for name, lock in {
        "rc4": ["40"],
        "rc4-128": ["128"],
        "aes": ["128", "--use-aes=y"],
        "aes-256": ["256"],
    }.items():
        flags = ["--allow-weak-crypto", "--object-streams=generate", "--encrypt", "", "owner", *lock, "--"]
        subprocess.run(["qpdf", *flags, tmp_path / ".open", tmp_path / f"{name}.pdf"], check=True)
    (tmp_path / "shifted.pdf").write_bytes(pdf_of(page).replace(b"\n", b"\n% stray\n", 1))
    run("scans", "layout", tmp_path, "--out", tmp_path)
    assert [size_in(layout) for layout in tmp_path.glob("*.xml")] == [(500, 600)] * 5


def test_a_pdf_in_a_bucket(run, page, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.pdf").write_bytes(pdf_of(page))
    page.save(tmp_path / "in/no extension", "PNG")
    server = servers.Google(tmp_path)
    try:
        server.start()
        server.upload(tmp_path / "in", "in")
        remote = crops(run, f"{server.url}/in", tmp_path / "remote", env=server.env)
    finally:
        server.kill()
    assert {row["source"] for row in remote} == {"a.pdf", "no extension"}
    assert remote == crops(run, tmp_path / "in", tmp_path / "local")


def test_the_files_of_a_page_that_is_gone_go_too(run, page, tmp_path):
    scan, out = tmp_path / "a.tif", tmp_path / "out"
    for pages in (3, 2):
        page.save(scan, save_all=True, append_images=[page] * (pages - 1))
        run("synth", "degrade", scan, "--severity", 0, "--out", out)
        assert (
            sorted(json.loads(path.read_text())["page"] for path in out.glob("*.json")) == [1, 2, 3][:pages]
        )

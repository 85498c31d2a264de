"""Exports and the formats made of files, checked by the schemas, Kraken, Tesseract and webdataset."""

import difflib
import io
import json
import shutil
import subprocess

import datasets
import numpy as np
import pyarrow.parquet as pq
import pytest
import webdataset
from kraken.lib.arrow_dataset import parse_path
from kraken.lib.segmentation import extract_polygons
from kraken.lib.xml import XMLPage
from layout_checks import layout_scores, ocrd_errors, validate
from lxml import etree
from PIL import Image

from bench.references import tesseract

# Every character that XML treats specially, in a text long enough to be a paragraph.
AWKWARD = 'Smith & Sons <b>sell</b> "fine" o\'clock tea ]]> at 3s. 6d. the pound; Größe ſtark. ' * 4
RUNS = {
    "phd": ["--recipe", "phd", "--count", 12],
    "newsprint": ["--recipe", "newsprint", "--count", 8, "--severity", 0.8],
    "broadsheet": ["--recipe", "broadsheet", "--count", 2, "--page-size", "1500x1200"],
}


@pytest.mark.parametrize("export", ["page", "alto"])
@pytest.mark.parametrize("recipe", RUNS)
def test_xml_is_valid_and_kraken_cuts_its_lines(run, tmp_path, recipe, export):
    text, out = tmp_path / "text.txt", tmp_path / "out"
    text.write_text(f"{AWKWARD}\n\n" * 5, "utf-8")
    run("synth", "generate", *RUNS[recipe], "--text", text, "--export", export, "--out", out)
    files = sorted(out.glob("train-*/*.xml"))
    assert len(files) == RUNS[recipe][3]
    validate(files, export)
    assert export == "alto" or not ocrd_errors(files)
    for file in files:
        labels = json.loads(file.with_suffix(".json").read_text("utf-8"))
        document = XMLPage(file)
        whole = [line["text"] for line in labels["lines"] if not line["cut"]]
        assert [line.text for line in document.get_sorted_lines()] == whole
        kinds = {region["type"] for region in labels.get("regions", [{"type": "paragraph"}])}
        assert set(document.regions) - {"graphic"} >= kinds - {"separator"}
        segmentation = document.to_container()
        with Image.open(segmentation.imagename) as image:
            cut = list(extract_polygons(image.convert("L"), segmentation))
        assert len(cut) == len(whole)


@pytest.mark.parametrize("export", ["page", "alto"])
def test_bent_lines_hold_their_words_and_cut_ones_are_left_out(run, tmp_path, export):
    recipe, out = tmp_path / "bent.yaml", tmp_path / "out"
    recipe.write_text(
        "typesetting: {width: 600, height: 300, size: [14, 30], margin: 4}\n"
        "degrade: [{effect: rotation}, {effect: wavy_lines}, {effect: gutter}]\n"
    )
    run("synth", "generate", "--recipe", recipe, "--count", 5, "--export", export, "--out", out)
    files = sorted(out.glob("train-*/*.xml"))
    assert export == "alto" or not ocrd_errors(files)
    lines = [
        line for file in files for line in json.loads(file.with_suffix(".json").read_text("utf-8"))["lines"]
    ]
    offered = [line.text for file in files for line in XMLPage(file).get_sorted_lines()]
    assert offered == [line["text"] for line in lines if not line["cut"]]
    assert 0 < len(offered) < len(lines)


@pytest.mark.parametrize(("export", "schema"), [("page", "page"), ("alto", "alto 4.3")])
def test_hebrew_is_marked_as_read_from_the_right(run, tmp_path, export, schema):
    text, out = tmp_path / "text.txt", tmp_path / "out"
    text.write_text(("האונייה הגיעה אל הנמל ביום שלישי עם סוכר וקפה. " * 8 + "\n\n") * 5, "utf-8")
    run("synth", "generate", "--count", 2, "--text", text, "--export", export, "--out", out)
    files = sorted(out.glob("train-*/*.xml"))
    validate(files, schema)
    assert export == "alto" or not ocrd_errors(files)
    assert {line.base_dir for file in files for line in XMLPage(file).get_sorted_lines()} == {"R"}


def test_tesseract_reads_straightened_lines_as_kraken_labels_them(run, tmp_path):
    recipe, out = tmp_path / "bent.yaml", tmp_path / "out"
    recipe.write_text(
        "typesetting: {width: 900, height: 500, size: [30, 32], margin: 40, fonts: [DejaVu Serif]}\n"
        "degrade: [{effect: rotation}, {effect: wavy_lines}, {effect: gutter}]\n"
    )
    run("synth", "generate", "--recipe", recipe, "--count", 4, "--export", "lines", "--out", out)
    images = sorted(out.glob("train-*/*.png"))
    assert len(images) >= 30
    assert max(Image.open(image).height for image in images) <= 44  # a turned line's box would be twice that
    read = " ".join(tesseract.read(map(Image.open, images), tesseract.LINE))
    truth = " ".join(parse_path(image)["lines"][0]["text"] for image in images)
    assert difflib.SequenceMatcher(None, truth, " ".join(read.split()), autojunk=False).ratio() >= 0.98


def same(got, want):
    """JSON holds a float32 in the fewest digits that name it."""
    if isinstance(want, dict):
        return got.keys() == want.keys() and all(same(got[key], want[key]) for key in want)
    if isinstance(want, list):
        return len(got) == len(want) and all(map(same, got, want))
    return type(got) is type(want) and (got == want or np.float32(got) == np.float32(want))


@pytest.mark.parametrize("command", ["synth", "scans", "glueviz", "squadviz"])
def test_webdataset_and_files_hold_what_parquet_holds(run, shared_data, tmp_path, command):
    table = tmp_path / "table.csv"
    if command == "synth":
        flags = ["generate", "--recipe", "newsprint", "--count", 30, "--shard-size", 8, "--validation", 0.3]
    elif command == "scans":
        flags = ["crop", shared_data("pages/ncse/EWJ_1858-06-01_page_55.png")]
    elif command == "glueviz":
        table.write_text('text,label\n"Tea, ""fine"" tea",yes\nNo tea\\at all,no\n')
        flags = ["build", "--data", table]
    else:
        table.write_text("context,question,answer\nThe brig sailed for Jamaica.,Where to?,Jamaica\n")
        flags = ["build", "--data", table]
    for name in ("parquet", "webdataset", "files"):
        run(command, *flags, "--format", name, "--out", tmp_path / name)
        run("synth", "verify", tmp_path / name)
        run("synth", "preview", tmp_path / name, "--labels", "--out", tmp_path / f"{name}.png")
        assert (tmp_path / f"{name}.png").read_bytes() == (tmp_path / "parquet.png").read_bytes()

    shards = sorted((tmp_path / "parquet").glob("*.parquet"))
    assert shards
    for shard in shards:
        tar, folder = tmp_path / f"webdataset/{shard.stem}.tar", tmp_path / "files" / shard.stem
        samples = webdataset.WebDataset(str(tar), shardshuffle=False)
        for row, sample in zip(pq.read_table(shard).to_pylist(), samples, strict=True):
            assert sample["png"] == row.pop("image")["bytes"]
            assert same(json.loads(sample["json"]), row | {"split": shard.stem.split("-")[0]})
            for extension in ("png", "json"):
                assert (folder / f"{sample['__key__']}.{extension}").read_bytes() == sample[extension]
        subprocess.run(["sha256sum", "--check", "--quiet", ".sha256"], cwd=folder, check=True)


def test_hugging_face_and_webdataset_decode_lines(run, tmp_path):
    out = tmp_path / "lines"
    run("synth", "generate", "--count", 3, "--export", "lines", "--format", "webdataset", "--out", out)
    samples = webdataset.WebDataset(str(out / "train-00000.tar"), shardshuffle=False)
    pairs = list(samples.decode("pil").to_tuple("png", "gt.txt"))
    rows = datasets.load_dataset(str(out), cache_dir=str(tmp_path / "cache"))["train"]
    assert len(pairs) > 20
    assert [(row["png"].size, row["gt.txt"]) for row in rows] == [(image.size, text) for image, text in pairs]


def test_parquet_holds_the_xml_in_a_column(run, tmp_path):
    run("synth", "generate", "--count", 1, "--export", "alto", "--format", "parquet", "--out", tmp_path)
    (row,) = pq.read_table(tmp_path / "train-00000.parquet").to_pylist()
    assert f'WIDTH="{Image.open(io.BytesIO(row["image"]["bytes"])).width}"' in row["xml"]


def test_scans_layout_finds_the_columns_of_broadsheets(run, tmp_path):
    truth, found = tmp_path / "truth", tmp_path / "found"
    run("synth", "generate", "--recipe", "broadsheet", "--count", 12, "--export", "page", "--out", truth)
    run("scans", "layout", truth / "train-00000", "--out", found)
    _, means = layout_scores(truth / "train-00000", found)
    assert means["pages"] == 12
    # An advert's true region takes in its frame and picture, so the text is what the true lines hold.
    lines = shutil.copytree(truth / "train-00000", tmp_path / "lines")
    for file in lines.glob("*.xml"):
        regions = file.read_text("utf-8").replace("ReadingOrder", "Unused").replace("TextRegion", "Unused")
        file.write_text(regions.replace("TextLine", "TextRegion"), "utf-8")
    assert layout_scores(lines, found)[1]["covered"] >= 0.985
    assert means["intact"] >= 0.96
    assert means["order"] >= 0.94
    assert not ocrd_errors(found.glob("*.xml"))
    segmentation = XMLPage(min(found.glob("*.xml"))).to_container()
    with Image.open(segmentation.imagename) as image:
        cut = [line for line, _ in extract_polygons(image.convert("L"), segmentation)]
    assert len(cut) == len(segmentation.lines) > 20
    assert all(line is not None and line.width > 1 for line in cut)


def test_crops_of_a_broadsheet_show_their_text_and_all_of_it(run, tmp_path):
    pages, crops = tmp_path / "pages", tmp_path / "crops"
    run(
        "synth",
        "generate",
        *RUNS["broadsheet"],
        "--count",
        1,
        "--severity",
        0,
        "--export",
        "alto",
        "--out",
        pages,
    )
    run("scans", "crop", pages / "train-00000", "--layout", "files", "--validation", 0, "--out", crops)
    rows = pq.read_table(crops / "train-00000.parquet").to_pylist()
    (labels,) = (json.loads(file.read_text("utf-8")) for file in pages.glob("train-*/0*.json"))
    whole = {line["text"] for line in labels["lines"] if not line["cut"]}
    assert {line for row in rows for line in row["text"].split("\n")} == whole
    sample = rows[2::5][:4]
    read = tesseract.read((Image.open(io.BytesIO(row["image"]["bytes"])) for row in sample), tesseract.BLOCK)
    for row, text in zip(sample, read, strict=True):
        assert difflib.SequenceMatcher(None, row["text"], text, autojunk=False).ratio() >= 0.7


METS = """<?xml version="1.0" encoding="UTF-8"?>
<mets:mets xmlns:mets="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink">
  <mets:fileSec><mets:fileGrp USE="OCR-D-IMG">{files}</mets:fileGrp></mets:fileSec>
  <mets:structMap TYPE="PHYSICAL"><mets:div TYPE="physSequence">{pages}</mets:div></mets:structMap>
</mets:mets>
"""


@pytest.fixture
def mets(run, tmp_path):
    """A workspace of two pages."""
    run("synth", "generate", "--count", 2, "--severity", 0, "--format", "files", "--out", tmp_path / "made")
    folder, files, pages = tmp_path / "work space", "", ""
    (folder / "OCR-D-IMG").mkdir(parents=True)
    for n, image in enumerate(sorted(tmp_path.glob("made/train-*/*.png"))):
        image.rename(folder / f"OCR-D-IMG/a&{n}.png")
        location = f'<mets:FLocat LOCTYPE="OTHER" OTHERLOCTYPE="FILE" xlink:href="OCR-D-IMG/a&amp;{n}.png"/>'
        files += f'<mets:file ID="I{n}" MIMETYPE="image/png">{location}</mets:file>'
        pages += f'<mets:div TYPE="page" ID="P{n}"><mets:fptr FILEID="I{n}"/></mets:div>'
    (folder / "mets.xml").write_text(METS.format(files=files, pages=pages))
    return folder / "mets.xml"


def listed_layouts(mets):
    """Holds a workspace to what OCR-D expects of it, and returns its layout files."""
    from ocrd_models import OcrdMets

    validate([mets], "mets")
    document, layouts = OcrdMets(filename=str(mets)), []
    for page in ("P0", "P1"):
        (image,) = document.find_files(fileGrp="OCR-D-IMG", pageId=page)
        (layout,) = document.find_files(fileGrp="OCR-D-SEG-FOXING", pageId=page)
        layouts.append(mets.parent / layout.local_filename)
        root = etree.parse(layouts[-1]).getroot()
        assert (root.get("pcGtsId"), root.find("{*}Page").get("imageFilename")) == (
            layout.ID,
            image.local_filename,
        )
        assert not image.local_filename.startswith("/")
        assert (mets.parent / image.local_filename).is_file()
    assert not ocrd_errors(layouts)
    return layouts


def test_ocrd_and_kraken_find_the_images_of_layouts(run, mets, tmp_path):
    (tmp_path / "far/away").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "far/away")
    before = mets.read_bytes()
    run("scans", "layout", mets, "--out", tmp_path / "link/out")
    assert mets.read_bytes() == before
    for file in listed_layouts(tmp_path / "link/out/OCR-D-IMG/mets.foxing.xml"):
        assert XMLPage(file).imagename.samefile(mets.parent / "OCR-D-IMG" / f"{file.stem}.png")


def test_layouts_are_added_to_the_users_mets_once_if_asked(run, mets):
    results = []
    for _ in range(2):
        run("scans", "layout", mets, "--add-to-mets", "--out", mets.parent / "layouts")
        results.append(mets.read_bytes())
    assert results[0] == results[1]
    assert len(listed_layouts(mets)) == 2


def test_layouts_never_replace_ground_truth_or_a_workspace_in_use(run, mets):
    truth, copy = mets.parent / "OCR-D-IMG/a&0.xml", mets.parent / "OCR-D-IMG/mets.foxing.xml"
    truth.write_text("<PcGts>corrected</PcGts>")
    run("scans", "layout", mets, "--overwrite", "--out", mets.parent, status=3)
    assert truth.read_text() == "<PcGts>corrected</PcGts>"
    assert "a&amp;1.xml" in copy.read_text()
    assert "a&amp;0.xml" not in copy.read_text()
    copy.write_text(copy.read_text() + "<!-- OCR-D was here -->")
    assert "mets.foxing.xml" in run("scans", "layout", mets, "--out", mets.parent, status=3).stderr
    assert "OCR-D was here" in copy.read_text()


def test_pages_of_mets_that_have_no_image_are_counted(run, mets, tmp_path):
    (mets.parent / "OCR-D-IMG/a&1.png").unlink()
    assert "no image on disk" in run("scans", "layout", mets, "--out", tmp_path / "out", status=3).stderr


def test_a_recipe_works_without_its_optional_fonts_and_says_so(run, tmp_path):
    outputs = {}
    for name, optional in (("lacking", "[No Such Fraktur, absent/face.ttf]"), ("plain", "[]")):
        recipe = tmp_path / f"{name}.yaml"
        recipe.write_text(f"typesetting: {{optional_fonts: {optional}, period: {{italics: 0.1}}}}")
        outputs[name] = run("synth", "generate", "--recipe", recipe, "--count", 5, "--out", tmp_path / name)
    assert "No Such Fraktur" in outputs["lacking"].stderr
    manifest = json.loads((tmp_path / "lacking/.foxing/manifest.json").read_text())
    assert manifest["settings"]["missing_fonts"] == ["No Such Fraktur", "absent/face.ttf"]
    assert len({(tmp_path / name / "train-00000.parquet").read_bytes() for name in outputs}) == 1


@pytest.mark.parametrize("recipe", ["newsprint", "broadsheet"])
def test_make_fonts_installs_all_that_the_recipes_name(run, tmp_path, recipe):
    run("synth", "generate", "--recipe", recipe, "--count", 1, "--out", tmp_path)
    assert "missing_fonts" not in json.loads((tmp_path / ".foxing/manifest.json").read_text())["settings"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--export", "hocr"], "page, alto or lines"),
        (["--export", "lines"], "lines vary in size"),
        (["--format", "files"], "needs --out DIR"),
        (["--page-size", "3000"], "such as 3000x4000"),
        (["--page-size", "20000x100"], "from 16 to 16384"),
    ],
)
def test_wrong_flags_are_named(run, flags, message):
    assert message in run("synth", "generate", "--count", 1, "--out", "-", *flags, status=2).stderr


def test_lines_are_as_high_as_real_ones_unless_told_otherwise(run, tmp_path):
    def heights(name, *flags):
        run("synth", "generate", "--count", 6, "--export", "lines", *flags, "--out", tmp_path / name)
        return sorted(Image.open(path).height for path in (tmp_path / name).glob("*/*.png"))

    usual, small = heights("usual"), heights("small", "--enlarge", 1)
    assert 40 <= usual[len(usual) // 2] <= 70
    assert small[len(small) // 2] < 30
    assert heights("sized", "--page-size", "368x368") == small

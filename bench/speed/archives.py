"""The cases of all.py that read, search, question and imitate real scans."""

from pathlib import Path

from bench.speed.jobs import Bench, per_cpu_second
from bench.speed.table import Job, Peer, Result
from bench.speed.timing import measure

BOOK, NEWSPAPER = "pages/unlabelled/lucasta_book_page.tif", "pages/topaz-times/topaz_times_1944-12-13_p2.tif"
QUESTION = "What reward is offered?"


def tesseract(image: Path) -> Peer:
    return Peer("Tesseract", lambda: 1 / measure(["env", "OMP_THREAD_LIMIT=1", "tesseract", image, "-"]).cpu)


def archives(b: Bench) -> None:
    case, book, newspaper = b.table.case, b.data / BOOK, b.data / NEWSPAPER

    def on(image: Path, command: str, *flags: object) -> Job:
        return b.units("scans", lambda n: [command, b.inputs.copies([image], n), "--layout=detect", *flags])

    case("`scans read`, a page of a book", on(book, "read"), 3, "pages", tesseract(book))
    case("`scans read`, a newspaper", on(newspaper, "read"), 2, "pages", tesseract(newspaper))
    largest = sorted(b.data.glob("pages/unlabelled/chicopee*"))[0]
    case("`scans read`, 69 megapixels", on(largest, "read"), 1, "page", tesseract(largest), times=1)
    lines = sorted(b.data.glob("transcribed/ajax*/**/*.png"))
    job = b.units("scans", lambda n: ["read", b.inputs.copies(lines, n), "--lines"])
    case("`scans read --lines`", job, 100, "lines")
    case("`scans crop --ocr`, a newspaper", on(newspaper, "crop", "--ocr"), 1, "pages")
    case("`scans index --model none`, a newspaper", on(newspaper, "index", "--model=none"), 1, "pages")
    for download in (on(book, "index"), on(book, "ask", "--question", QUESTION)):
        download(1)
    case("`scans index`, a newspaper", on(newspaper, "index"), 1, "pages")

    def search(count: int) -> Result:
        b.run("scans", "index", b.inputs.copies([newspaper], count), cores=2)
        return per_cpu_second(1, measure([b.programs / "scans", "search", b.out, "a dance for the soldiers"]))

    case("`scans search`, in queries", search, 1, "pages")
    case("`scans ask`, a page of a book", on(book, "ask", "--question", QUESTION), 2, "pages")

    def fit(count: int) -> Result:
        scans = b.inputs.copies(sorted(newspaper.parent.glob("*.tif")), count)
        command = [b.programs / "synth", "fit", scans, "--pages", count, "--out", scans / "fitted.yaml"]
        return per_cpu_second(count, measure(command))

    case("`synth fit`, a newspaper", fit, 2, "pages")

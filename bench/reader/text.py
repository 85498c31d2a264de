"""Gather the built-in reader's text: text.py OUT FILE_OR_FOLDER...

Project Gutenberg's books are in today's spelling, and ours are mostly English. So the German ones are
also written in three older spellings, which gives German about a third of the pages.
"""

import re
import sys
from pathlib import Path

# Pages start at a random paragraph, so a language's share of the pages is its share of the paragraphs.
PARAGRAPH = 600
OLDER_GERMAN = [
    {r"\bTeil": "Theil", "teil": "theil",
     r"\b([Tt])(?=(at|un|ut|ür|or|ier|al|räne)(e|en|es)?\b)": r"\1h",
     r"(?<=[RrMmWwNn][aueo])t\b": "th", r"ieren\b": "iren", r"iert": "irt", r"nis\b": "niß",
     r"\bK(?=[oa][nmpl])": "C", "»": "„", "«": "“", "Ü": "Ue", "Ä": "Ae", "Ö": "Oe"},
    {r"\b([Bb]|[Ff]r|[Zz]w|[Dd]r|[Ss])ei(?=n?\b|d)": r"\1ey", r"\bTeil": "Theil", r"\bt(?=un|at)": "th",
     "gibt": "giebt", "ck": "k", "tz": "z", "»": "„", "«": "“", r",": " ,"},
    {"»": "„", "«": "“", r'"(?=\w)': "„", r'"': "“", r"ß(?=[aeiou])": "ss"},
]  # fmt: skip
# It is not in the alphabet, so that the rare Greek of a footnote does not take classes.
KNOWN = re.compile(r"[ -\[\]_a-z«»„“”‘’—§£°ÄÖÜäöüßÀÇÉÈÊàâçéèêëîïôùûœæÆ]+")


def paragraphs(path: Path) -> list[str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = path.read_text(encoding="latin-1")
    body = re.split(r"\*\*\* ?(?:START|END) OF TH.*", text)
    text = " ".join(body[min(len(body) - 1, 1)].replace("–", "—").split())
    pieces = re.findall(rf".{{{PARAGRAPH}}}.*?[.!?] ", text)
    return [piece.strip() for piece in pieces if KNOWN.fullmatch(piece) and not re.search(r"[#+<=>@]", piece)]


def main(out: Path, sources: list[Path]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    paths = [path for source in sources for path in (sorted(source.rglob("*.txt")) or [source])]
    for number, path in enumerate(paths):
        text = "\n\n".join(paragraphs(path))
        spellings = [{}, *OLDER_GERMAN] if text.count(" und ") > text.count(" and ") + 10 else [{}]
        for kind, rules in enumerate(spellings):
            spelt = text
            for pattern, replacement in rules.items():
                spelt = re.sub(pattern, replacement, spelt)
            if spelt:
                (out / f"{number:03}-{kind}.txt").write_text(spelt + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])

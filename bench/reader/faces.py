"""Cut many faces from a few: faces.py OUT FONT_FOLDER...

Open fonts are revivals for books. The type of old newspapers has shorter ascenders, is fatter, and
comes in every width. And only two open text faces are true Frakturs, of which one has modern forms of
k, x and y; mathematical fonts have the old forms, but only a to z. So each face made here takes its
letters from several fonts, bends each a little, and has proportions of its own. The faces serve only
to train the built-in reader, and are not distributed.
"""

import math
import random
import string
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.basePen import BasePen
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.recordingPen import replayRecording
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont

FRAKTURS, ROMANS = 64, 32
X_HEIGHT = 470
MODERN_FRAKTUR, OLD_FRAKTUR = "UnifrakturMaguntia_400Regular.ttf", "yfrak.otf"
MATH_FONTS = [f"texgyre{name}-math.otf" for name in ("termes", "bonum", "schola", "pagella")]
ROMAN_FONTS = [
    "OldStandard-Regular.ttf", "cmunrm.ttf", "texgyreschola-regular.otf", "TheanoModern-Regular.ttf",
    "Bentham_400Regular.ttf", "Besley_400Regular.ttf", "LibreCaslonText_400Regular.ttf",
    "TheanoOldStyle-Regular.ttf", "LibreBodoni_400Regular.ttf",
]  # fmt: skip
# Unicode had these five before it had the mathematical alphabets.
OLDER_CAPITALS = dict(zip("CHIRZ", "ℭℌℑℜℨ", strict=True))
ROMAN_LIGATURES = {"ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}
FRAKTUR_LIGATURES = ROMAN_LIGATURES | {
    "ch": "c_h", "ck": "c_k", "tz": "t_z", "ll": "l_l", "ſſ": "longs_longs", "ſi": "longs_i", "ſt": "ﬅ",
}  # fmt: skip
MARKS = string.digits + ".,;:!?()[]-—'\"‘’“”„«»*&§/%$£"
LETTERS = string.ascii_letters + "ſßäöüÄÖÜéèêàâçîïôùûÉ"

Point = tuple[float, float]
Outline = list[tuple[str, tuple[Point, ...]]]


def moved(outline: Outline, move: Callable[[float, float], Point]) -> Outline:
    return [(verb, tuple(move(*point) for point in points)) for verb, points in outline]


def bounds(outline: Outline) -> tuple[float, float, float, float]:
    pen = BoundsPen(None)
    replayRecording(outline, pen)
    return pen.bounds


def placed(outline: Outline, x: float, bottom: float, scale: float) -> Outline:
    """Scales an outline, and puts the middle of its foot at a point."""
    x0, y0, x1, _ = bounds(outline)
    return moved(outline, lambda u, v: (x + (u - (x0 + x1) / 2) * scale, bottom + (v - y0) * scale))


class CubicPen(BasePen):
    """Records any glyph as lines and cubic curves."""

    def __init__(self, glyphs: object) -> None:
        super().__init__(glyphs)
        self.outline: Outline = []

    def _moveTo(self, point: Point) -> None:
        self.outline.append(("moveTo", (point,)))

    def _lineTo(self, point: Point) -> None:
        self.outline.append(("lineTo", (point,)))

    def _curveToOne(self, *points: Point) -> None:
        self.outline.append(("curveTo", points))

    def _closePath(self) -> None:
        self.outline.append(("closePath", ()))


@dataclass(frozen=True)
class Source:
    font: TTFont
    mathematical: bool = False

    def raw(self, letter: str) -> Outline:
        if self.mathematical and letter in string.ascii_letters:
            first = 0x1D504 - ord("A") if letter.isupper() else 0x1D51E - ord("a")
            letter = OLDER_CAPITALS.get(letter, chr(first + ord(letter)))
        elif self.mathematical and letter not in MARKS:
            return []
        glyphs = self.font.getGlyphSet()
        name = self.font.getBestCmap().get(ord(letter)) if len(letter) == 1 else letter
        if name not in glyphs:
            return []
        pen = CubicPen(glyphs)
        glyphs[name].draw(pen)
        return pen.outline

    @cache  # noqa: B019 - the sources live as long as the program
    def outline(self, letter: str) -> Outline:
        """The letter at the common x-height, or nothing if the font lacks it."""
        scale = X_HEIGHT / bounds(self.raw("n"))[3]
        return moved(self.raw(letter), lambda x, y: (x * scale, y * scale))


def first_of(sources: list[Source], letter: str) -> Outline:
    return next((found for source in sources if (found := source.outline(letter))), [])


def roman(sources: list[Source], draw: random.Random) -> dict[str, Outline]:
    own = draw.choice(sources)
    shapes = {}
    for text, name in ({letter: letter for letter in LETTERS + MARKS} | ROMAN_LIGATURES).items():
        shapes[text] = first_of([own] * (draw.random() < 0.75) + draw.sample(sources, len(sources)), name)
    return shapes


def fraktur(sources: list[Source], draw: random.Random) -> dict[str, Outline]:
    """Sources are the modern text face, the old one, and the mathematical ones."""
    own, capitals = draw.choice(sources[:2] * 2 + sources), draw.choice(sources)
    ligatures = {text: name for text, name in FRAKTUR_LIGATURES.items() if draw.random() < 0.75}
    shapes = {}
    for text, name in ({letter: letter for letter in LETTERS + MARKS} | ligatures).items():
        among = draw.sample(sources, len(sources))
        if text in ("k", "x", "y"):
            among.remove(sources[0])
        elif draw.random() < 0.6:
            among.insert(0, capitals if text.isupper() else own)
        shapes[text] = first_of(among, name)
    shapes["-"] = double_hyphen(draw)
    small_e = draw.random() < 0.3
    for umlaut, base in zip("äöü", "aou", strict=True):
        shapes[umlaut] = shapes[base] + umlaut_over(
            shapes[base], shapes["e" if small_e else "."], small_e, draw
        )
    if draw.random() < 0.25:  # the comma of the 18th century is a short stroke
        shapes[","] = bar((0, -draw.uniform(60, 150)), (draw.uniform(60, 130), draw.uniform(130, 280)), 35)
    return shapes


def bar(start: Point, end: Point, half: float) -> Outline:
    """A stroke of a broad pen."""
    corners = [(x + side * 0.7 * half, y - side * half) for (x, y), side in
               ((start, 1), (end, 1), (end, -1), (start, -1))]  # fmt: skip
    return [("moveTo", (corners[0],)), *(("lineTo", (corner,)) for corner in corners[1:]), ("closePath", ())]


def double_hyphen(draw: random.Random) -> Outline:
    length, half, apart = draw.uniform(100, 230), draw.uniform(24, 42), draw.uniform(105, 160)
    low, rise = draw.uniform(70, 170), length * draw.uniform(0, 0.8)
    low -= rise / 3
    return bar((0, low), (length, low + rise), half) + bar(
        (0, low + apart), (length, low + apart + rise), half
    )


def umlaut_over(base: Outline, mark: Outline, small_e: bool, draw: random.Random) -> Outline:
    left, _, right, top = bounds(base)
    _, low, _, high = bounds(mark)
    scale = (draw.uniform(170, 260) if small_e else draw.uniform(100, 150)) / (high - low)
    lift, apart = top + draw.uniform(35, 100), draw.uniform(65, 90)
    offsets = [0] if small_e else [-apart, apart]
    return [part for offset in offsets for part in placed(mark, (left + right) / 2 + offset, lift, scale)]


@dataclass
class Cut:
    """The proportions of a face."""

    width: float
    tall: float  # of ascenders, as a share of the source's
    deep: float
    bolder: float
    bearing: float
    bend: float

    def letter(self, text: str, shape: Outline, draw: random.Random) -> tuple[Outline, int]:
        """Returns the letter in these proportions, and its advance."""
        wide = self.width * draw.uniform(0.92, 1.08)
        tall = self.tall * (draw.uniform(0.6, 1) if text in ("d", "t") else draw.uniform(0.9, 1.1))
        bend = 0 if text in MARKS else self.bend
        phases = [draw.uniform(0, math.tau) for _ in range(3)]

        def move(x: float, y: float) -> Point:
            inner = math.sin(math.pi * min(max(y / X_HEIGHT, 0), 1))  # the baseline and the x-height stay
            across = math.sin(y / 170 + phases[0]) + math.sin(x / 110 + phases[1])
            x, y = x + bend * across / 2, y + 2 * bend * inner * math.sin(x / 200 + phases[2])
            return x * wide, y * self.deep if y < 0 else min(y, X_HEIGHT) + max(y - X_HEIGHT, 0) * tall

        shape = moved(shape, move)
        if self.bolder:  # stems gain, and hairlines do not
            shape += moved(shape, lambda x, y: (x + self.bolder, y))
        left, _, right, _ = bounds(shape)
        side = self.bearing + (35 if text in MARKS else 0)
        overhang = 0.3 * (right - left) if text in ("f", "ſ", "ff") else 0
        return moved(shape, lambda x, y: (x + side - left, y)), round(right - left + 2 * side - overhang)


def save(name: str, letters: dict[str, tuple[Outline, int]], out: Path) -> None:
    names = {text: "_".join(f"u{ord(letter):04X}" for letter in text) for text in letters}
    charstrings, metrics = {".notdef": T2CharStringPen(0, None).getCharString()}, {".notdef": (0, 0)}
    for text, (shape, advance) in letters.items():
        pen = T2CharStringPen(advance, None)
        replayRecording(shape, pen)
        charstrings[names[text]] = pen.getCharString()
        metrics[names[text]] = (advance, round(bounds(shape)[0]) if shape else 0)
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(sorted(charstrings))
    builder.setupCharacterMap({ord(text): glyph for text, glyph in names.items() if len(text) == 1})
    builder.setupCFF(name.replace(" ", ""), {}, charstrings, {})
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=800, descent=-250)
    builder.setupNameTable({"familyName": name, "styleName": "Regular"})
    builder.setupOS2(sxHeight=X_HEIGHT, sCapHeight=700, sTypoAscender=800, sTypoDescender=-250)
    builder.setupPost()
    rules = "".join(f"sub {names[t[0]]} {names[t[1]]} by {names[t]};" for t in letters if len(t) == 2)
    addOpenTypeFeaturesFromString(builder.font, f"feature liga {{ {rules} }} liga;")
    builder.save(out / f"{name}.otf")


def main(out: Path, folders: list[Path]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    found = {path.name: path for folder in folders for path in sorted(folder.rglob("*.[ot]tf"))}
    broken = [
        Source(TTFont(found[name]), name in MATH_FONTS) for name in [MODERN_FRAKTUR, OLD_FRAKTUR, *MATH_FONTS]
    ]
    romans = [Source(TTFont(found[name])) for name in ROMAN_FONTS]
    for number in range(FRAKTURS + ROMANS):
        draw = random.Random(number)
        if number < FRAKTURS:
            name, shapes, width = f"Mixed Fraktur {number}", fraktur(broken, draw), draw.uniform(0.78, 1.15)
        else:
            name, shapes, width = f"Mixed Roman {number}", roman(romans, draw), draw.uniform(0.75, 1.2)
        tall, deep, bolder = draw.uniform(0.55, 1.05), draw.uniform(0.55, 1), max(draw.uniform(-15, 40), 0)
        bearing = draw.uniform(60, 130) if number % 16 == 0 else draw.uniform(2, 28)  # some are letterspaced
        cut = Cut(width, tall, deep, bolder, bearing, bend=draw.uniform(5, 24))
        letters = {text: cut.letter(text, shape, draw) for text, shape in shapes.items() if shape}
        save(name, letters | {" ": ([], round(240 + 3 * bearing))}, out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])

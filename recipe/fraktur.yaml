# For German text: see docs/fraktur.md.
description: Columns of German print in Fraktur, with roman for foreign words
export_scale: 2.25        # lines as high as those of a scan at 300 dpi

# [a, b] is drawn uniformly. Lengths here are pixels, and under `period` ems.
typesetting:
  width: 368
  height: 368
  fonts: [UnifrakturMaguntia]   # `make fonts` installs it, and all that the cuts are made from
  optional_fonts:
    - Zeitungs-Fraktur
    - Breite Fraktur
    - Schmale Fraktur
    - Buch-Fraktur
    - Alte Fraktur
    - Werk-Fraktur
    - Kleine Fraktur
  display_fonts: [Fette Fraktur, Schmalfette Fraktur, UnifrakturCook Bold, Blankenburg_UNZ1A]
  roman_fonts: [Old Standard TT Regular, Latin Modern Roman 7 Regular]
  # Only one open text face is a true Fraktur, and its k, x and y are modern. Mathematical fonts have
  # the old forms, but only a to z.
  cuts:
    - {name: Zeitungs-Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Termes Math, width: 0.95, weight: 0.008, extenders: 0.7}
    - {name: Breite Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Bonum Math, width: 1.12, extenders: 0.8}
    - {name: Schmale Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Schola Math, width: 0.85, weight: 0.01, extenders: 0.8}
    - {name: Buch-Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Pagella Math}
    - {name: Alte Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Schola Math, width: 1.04}
    - {name: Werk-Fraktur, from: UnifrakturMaguntia, width: 0.92, extenders: 0.65}
    - {name: Kleine Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Termes Math, width: 1.08, extenders: 0.6}
    - {name: Fette Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Bonum Math, width: 1.2, weight: 0.03, extenders: 0.7}
    - {name: Schmalfette Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Termes Math, width: 0.78, weight: 0.03, extenders: 0.7}
  size: [14, 27]
  margin: 8
  inset_chance: 0.05
  continue_chance: 0.8    # that the next paragraph follows on; otherwise a new story starts
  period:
    language: de
    leading: [0.9, 1.15]
    indent: [1, 2]
    hyphenation: 0.98
    long_s: 1
    double_hyphen: 1
    small_e: 0.25
    roman: 0.004
    column_rules: 0.3
    rules: 0.6
    headlines: 0.6
    headline_size: [1, 1.6]
    decks: 0.1
    ornaments: 0.1
    other_sizes: 0.3
    adverts: 0.06
    tables: 0.03
    pictures: 0.005
    drop_capitals: 0.04
    small_capitals: 0.15  # which Fraktur letterspaces
    letterspacing: 0.01
    wander: [0, 0.02]
    jitter: [0, 0.02]
    uneven_spaces: [0, 0.4]
    copy: {printers_marks: 1, spaced_stops: 0.2, figures: 0.015, oddments: 0.01}
    labels: {convention: printed}   # or modern, for s, - and ä

degrade_as: newsprint

# Teaches a reader: see docs/reading.md. It is more varied than any one collection, and harsher than most.
description: Short pages in many faces, sizes and inks, with the place of every letter
letters: true

# [a, b] is drawn uniformly. Lengths here are pixels, and under `period` ems.
typesetting:
  width: 576
  height: 208
  fonts:
    - Latin Modern Roman Regular
    - Latin Modern Roman 7 Regular
    - STIX Two Text Regular
    - Liberation Serif Regular
  optional_fonts:         # used where `make fonts` has installed them
    # Modern and Scotch faces, which most print of the 19th century is in
    - Old Standard TT Regular
    - Old Standard TT Italic
    - Old Standard TT Bold
    - CMU Serif Roman
    - CMU Serif Bold
    - CMU Concrete Roman
    - Libre Bodoni Regular
    - Bodoni Moda Regular
    - Berenis ADF Pro Regular
    - Bentham Regular
    - Oranienbaum Regular
    - Playfair Display Regular
    - Unna Regular
    - TeX Gyre Schola Regular
    # Old faces, and their revivals
    - IM FELL English Regular
    - IM FELL DW Pica Regular
    - IM FELL Great Primer Regular
    - IM FELL French Canon Regular
    - Libre Caslon Text Regular
    - Libre Baskerville Regular
    - Baskervville Regular
    - Baskervald ADF Std Regular
    - EB Garamond 12 Regular
    - Sorts Mill Goudy Regular
    - Linux Libertine O Regular
    - TeX Gyre Bonum Regular
    - TeX Gyre Pagella Regular
    # Clarendons, fat faces, grotesques and typewriters
    - Besley Regular
    - Besley Bold
    - Cutive Regular
    - Abril Fatface Regular
    - Libre Franklin Bold
    - Oswald Regular
    - TeX Gyre Heros Regular
    - Special Elite Regular
    - TeX Gyre Cursor Bold
    # Blackletter
    - Zeitungs-Fraktur
    - Schmale Fraktur
    - Alte Fraktur
    - Kleine Fraktur
    - UnifrakturMaguntia
    - UnifrakturCook Bold
    - Blankenburg_UNZ1A
    # Hebrew
    - Frank Ruehl CLM Medium
    - David CLM Medium
    - Hadasim CLM Regular
  display_fonts: [Condensed Roman, Fat Face, Grotesque, Condensed Grotesque, Clarendon, Fette Fraktur, Schmalfette Fraktur]
  roman_fonts: [Old Standard TT Regular, Latin Modern Roman 7 Regular]
  cuts:
    - {name: Zeitungs-Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Termes Math, width: 0.95, weight: 0.008, extenders: 0.7}
    - {name: Schmale Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Schola Math, width: 0.85, weight: 0.01, extenders: 0.8}
    - {name: Alte Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Schola Math, width: 1.04}
    - {name: Kleine Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Termes Math, width: 1.08, extenders: 0.6}
    - {name: Fette Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Bonum Math, width: 1.2, weight: 0.03, extenders: 0.7}
    - {name: Schmalfette Fraktur, from: UnifrakturMaguntia, letters: TeX Gyre Termes Math, width: 0.78, weight: 0.03, extenders: 0.7}
    - {name: Condensed Roman, from: Latin Modern Roman Bold, width: 0.62, weight: 0.012}
    - {name: Fat Face, from: Latin Modern Roman Bold, width: 1.05, weight: 0.055}
    - {name: Grotesque, from: Liberation Sans Bold, width: 1.08, weight: 0.012}
    - {name: Condensed Grotesque, from: Liberation Sans Bold, width: 0.62, weight: 0.02}
    - {name: Clarendon, from: STIX Two Text Bold, width: 1.12, extenders: 0.8}
  size: [20, 46]
  margin: 12
  inset_chance: 0.3
  inset: 60
  gap: 4
  continue_chance: 0.8
  period:
    leading: [0.7, 1.2]    # lines are kept from touching, so the least is solid type
    indent: [1, 2]
    hyphenation: 0.9
    long_s: 0.15
    column_rules: 0.2
    rules: 0.3
    headlines: 0.7
    headline_size: [1, 1.4]
    decks: 0.1
    other_sizes: 0.2
    adverts: 0.05
    tables: 0.05
    small_e: 0.15
    roman: 0.006
    small_capitals: 0.3
    italics: 0.02
    letterspacing: 0.004
    wander: [0, 0.02]
    jitter: [0, 0.025]
    uneven_spaces: [0, 0.5]
    copy:
      printers_marks: 0.9
      spaced_stops: 0.4
      blackletter: 0.9
      figures: 0.04
      capitals: 0.025
      oddments: 0.06
    labels: {convention: umlauts}

# Applied from top to bottom. Lengths are ems.
degrade:
  # Type. The warp also gives each letter a shape of its own, which stands in for the faces that we lack.
  - {effect: wandering_type, probability: 0.85, baseline: [0.005, 0.03], spacing: [0.01, 0.05]}
  - {effect: uneven_inking, probability: 0.8, patches: [0.03, 0.18], letters: [0.04, 0.2]}
  - {effect: ink_spread, probability: 0.25, reach: [0.03, 0.05], weight: [0.7, 1.4], roughness: [0.05, 0.25], contrast: [1.2, 2.5]}
  - {effect: ink_spread, probability: 0.9, unless: ink_spread, reach: [0.012, 0.035], weight: [-0.25, 1], roughness: [0.03, 0.25], contrast: [1.1, 2]}
  - {effect: worn_type, probability: 0.5, wear: [0.1, 0.65], size: [0.04, 0.13]}

  # Paper. Two thirds of the pages keep its tone, and the rest are binarised below.
  - {effect: paper_tone, probability: 0.1, yellowing: 0, darkness: [0, 0.3], fading: [0.5, 0.8]}
  - {effect: paper_tone, probability: 0.6, unless: paper_tone, yellowing: 0, darkness: [0, 0.35], fading: [0, 0.45]}
  - {effect: paper_fibre, probability: 0.7, with: paper_tone}
  - {effect: show_through, probability: 0.25}
  - {effect: foxing, probability: 0.1, with: paper_tone}
  - {effect: dirt, probability: 0.5, density: [2, 60]}
  - {effect: pen_marks, probability: 0.03}
  - {effect: folds, probability: 0.03}
  - {effect: creases, probability: 0.03}

  # Capture
  - {effect: wavy_lines, probability: 0.25}
  - {effect: perspective, probability: 0.3, degrees: [-0.7, 0.7], taper: [-0.025, 0.025], squeeze: [-0.1, 0.1]}
  - {effect: gutter, probability: 0.04}
  - {effect: uneven_light, probability: 0.3, with: paper_tone, darkness: [0.05, 0.3]}
  - {effect: defocus, probability: 0.5, blur: [0.012, 0.06]}
  - {effect: film_scratches, probability: 0.05}
  - {effect: film_grain, probability: 0.5}
  - {effect: low_resolution, probability: 0.15, pixels: [13, 22]}
  - {effect: sharpening, probability: 0.25, with: paper_tone}
  - {effect: jpeg, probability: 0.4, with: paper_tone}
  - {effect: binarisation, unless: paper_tone, softness: [0, 0.8], threshold: [0.42, 0.66]}

# Matched to crops of real newspapers and books, from 1780 to 1944: see docs/newsprint.md.
description: Columns of old print, as bilevel, microfilm and colour scans show them
export_scale: 2.5         # lines as high as those of a scan at 300 dpi

# [a, b] is drawn uniformly. Lengths here are pixels, and under `period` ems.
typesetting:
  width: 368
  height: 368
  fonts: [Latin Modern Roman Regular, Latin Modern Roman 7 Regular, STIX Two Text Regular]
  optional_fonts:         # used where `make fonts` has installed them
    - Old Standard TT Regular
    - IM FELL English Regular
    - IM FELL DW Pica Regular
    - Libre Caslon Text Regular
  display_fonts:          # for headlines and adverts
    - Condensed Roman
    - Fat Face
    - Grotesque
    - Condensed Grotesque
    - Clarendon
  cuts:
    - {name: Condensed Roman, from: Latin Modern Roman Bold, width: 0.62, weight: 0.012}
    - {name: Fat Face, from: Latin Modern Roman Bold, width: 1.05, weight: 0.055}
    - {name: Grotesque, from: Liberation Sans Bold, width: 1.08, weight: 0.012}
    - {name: Condensed Grotesque, from: Liberation Sans Bold, width: 0.62, weight: 0.02}
    - {name: Clarendon, from: STIX Two Text Bold, width: 1.12, extenders: 0.8}
  size: [12, 25]
  margin: 8
  inset_chance: 0.05
  max_blank: 0.03
  continue_chance: 0.8    # that the next paragraph follows on; otherwise a new story starts
  period:
    leading: [0.9, 1.15]
    indent: [1, 2]
    hyphenation: 0.95
    long_s: 0.15
    column_rules: 0.3
    rules: 0.6
    headlines: 0.6
    headline_size: [1, 1.6]
    decks: 0.2
    ornaments: 0.1
    other_sizes: 0.3
    adverts: 0.06
    tables: 0.03
    pictures: 0.012
    drop_capitals: 0.1
    small_capitals: 0.12
    italics: 0.006
    letterspacing: 0.006
    wander: [0, 0.02]
    jitter: [0, 0.02]
    uneven_spaces: [0, 0.4]
    copy: {printers_marks: 1}

# Applied from top to bottom. Lengths are ems. docs/effects.md lists every setting, with pictures.
degrade:
  # Warps in a row are made in one pass, so those of the paper and the camera come first too.
  - {effect: wandering_type, probability: 0.95, baseline: [0.015, 0.04], spacing: [0.03, 0.055]}
  - {effect: wavy_lines, probability: 0.25}
  - {effect: perspective, probability: 0.5, degrees: [-0.7, 0.7], taper: [-0.025, 0.025], squeeze: [-0.08, 0.1]}

  # Ink
  - {effect: uneven_inking, probability: 0.85, patches: [0.03, 0.12], letters: [0.05, 0.16]}
  # One forme in six is flooded with ink. The others run from starved to heavy.
  - {effect: ink_spread, probability: 0.17, reach: [0.028, 0.042], weight: [0.7, 1.3], roughness: [0.05, 0.25], contrast: [1.2, 2.2]}
  - {effect: ink_spread, unless: ink_spread, reach: [0.018, 0.038], weight: [0.05, 1.15], contrast: [1.1, 1.6]}
  - {effect: worn_type, probability: 0.5}

  # Paper. A tenth of the pages keep its colour, and about a quarter its tone in grey. The rest are
  # binarised below, which would wipe out the faint effects, so those go with paper_tone.
  - {effect: paper_tone, probability: 0.1}
  - {effect: paper_tone, probability: 0.24, unless: paper_tone, yellowing: 0, darkness: [0, 0.25], fading: [0, 0.25]}
  - {effect: paper_tone, probability: 0.08, unless: paper_tone, yellowing: 0, darkness: [0, 0.2], fading: [0.35, 0.7]}  # pale ink
  - {effect: paper_fibre, with: paper_tone}
  - {effect: show_through, probability: 0.25}
  - {effect: yellowed_edges, probability: 0.2, with: paper_tone}
  - {effect: foxing, probability: 0.25, with: paper_tone}
  - {effect: tide_lines, probability: 0.07, with: paper_tone}
  - {effect: dirt, probability: 0.6}
  - {effect: stamps, probability: 0.01}
  - {effect: pen_marks, probability: 0.025}
  - {effect: folds, probability: 0.06}
  - {effect: creases, probability: 0.04}
  - {effect: tears, probability: 0.015}
  - {effect: wormholes, probability: 0.015}

  # Capture
  - {effect: gutter, probability: 0.07}
  - {effect: page_edge, probability: 0.025}
  - {effect: film_border, probability: 0.005}
  - {effect: scanner_bed, probability: 0.01, with: paper_tone, unless: film_border}
  - {effect: uneven_light, probability: 0.4, with: paper_tone, darkness: [0.05, 0.25]}
  - {effect: defocus, probability: 0.35, with: paper_tone, blur: [0.025, 0.05]}
  - {effect: film_scratches, probability: 0.08}
  - {effect: film_grain, probability: 0.6, with: paper_tone}
  - {effect: low_resolution, probability: 0.05}
  - {effect: sharpening, probability: 0.3, with: paper_tone}
  - {effect: jpeg, probability: 0.4, with: paper_tone}
  # A bilevel scan that has been made smaller, as crops are, has soft edges again.
  - {effect: binarisation, unless: paper_tone, softness: [0.75, 1], threshold: [0.45, 0.55]}
  - {effect: defocus, probability: 0.3, with: binarisation, blur: [0.018, 0.025], patchy: 0}

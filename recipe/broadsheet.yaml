description: Whole newspaper pages in several columns, with regions and reading order

# Lengths are pixels, or ems where said. [a, b] is drawn uniformly, both ends included.
typesetting:
  width: 3000           # any size up to 16384; a larger page gets more columns
  height: 4000
  fonts: [Latin Modern Roman Regular, Latin Modern Roman 7 Regular, STIX Two Text Regular]
  optional_fonts:       # used where `make fonts` has installed them
    - Old Standard TT Regular
    - IM FELL English Regular
    - IM FELL DW Pica Regular
    - Libre Caslon Text Regular
    - Libre Baskerville Regular
    - EB Garamond 08 Regular
    - UnifrakturMaguntia
  display_fonts:        # for headlines and adverts
    - Condensed Roman
    - Fat Face
    - Grotesque
    - Condensed Grotesque
    - Clarendon
    - Abril Fatface Regular
    - Oswald Bold
    - Besley Bold
    - UnifrakturMaguntia
    - UnifrakturCook Bold
  cuts:
    - {name: Condensed Roman, from: Latin Modern Roman Bold, width: 0.62, weight: 0.012}
    - {name: Fat Face, from: Latin Modern Roman Bold, width: 1.05, weight: 0.055}
    - {name: Grotesque, from: Liberation Sans Bold, width: 1.08, weight: 0.012}
    - {name: Condensed Grotesque, from: Liberation Sans Bold, width: 0.62, weight: 0.02}
    - {name: Clarendon, from: STIX Two Text Bold, width: 1.12, extenders: 0.8}
  size: [22, 32]
  justify: true
  margin: 120           # all round
  gap: 2                # blank rows above a headline or a rule
  continue_chance: 0.75 # that the next paragraph follows on; otherwise a new story starts
  columns:
    width: [18, 28]     # ems
    gutter: [0.8, 1.6]  # ems
    bands: [1, 2]       # parts of the page, one above the other
    masthead: 0.4
    banners: 0.12       # at each column, that a headline spans the next few
  period:
    leading: [1.05, 1.3]
    indent: [1, 2]
    hyphenation: 0.95
    long_s: 0.2
    column_rules: 0.75
    rules: 0.7
    headlines: 0.7
    headline_size: [1, 1.8]
    decks: 0.3
    ornaments: 0.12
    other_sizes: 0.45
    adverts: 0.17       # and one is seldom alone
    tables: 0.09
    pictures: 0.04
    drop_capitals: 0.15
    small_capitals: 0.15
    italics: 0.006
    letterspacing: 0.002
    wander: [0, 0.03]
    jitter: [0, 0.025]
    uneven_spaces: [0, 0.4]
    double_hyphen: 1
    copy: {printers_marks: 1, blackletter: 0.9}

# The effects of newsprint. A step below replaces its step of that effect, or else comes last.
degrade_as: newsprint
degrade:
  - {effect: perspective, probability: 0.5, degrees: [-0.7, 0.7], taper: [-0.025, 0.025], squeeze: [-0.02, 0.02]}
  - {effect: page_edge, probability: 0.4, width: [0.004, 0.02]}
  - {effect: film_border, probability: 0.25, width: [0.003, 0.03]}
  - {effect: scanner_bed, probability: 0.4, with: paper_tone, unless: film_border, width: [0.005, 0.03]}

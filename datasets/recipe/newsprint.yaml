description: Columns of old newspapers and books, as microfilm, bilevel and colour scans show them

typesetting:
  fonts: ["Latin Modern Roman Regular", "Latin Modern Roman 7 Regular", "STIX Two Text Regular"]
  size: [13, 21]
  margin: 4
  inset_chance: 0.1
  max_blank: 0.03
  continue_chance: 0.9

degrade:
  - {effect: wandering_type, probability: 0.6}
  - {effect: uneven_inking, probability: 0.85, patches: [0.03, 0.14], letters: [0.05, 0.16]}
  - {effect: ink_spread, reach: [0.015, 0.032], weight: [0.35, 1.1], contrast: [1.3, 2]}
  - {effect: worn_type, probability: 0.5}
  - {effect: paper_tone, probability: 0.12}
  - {effect: paper_tone, probability: 0.4, unless: paper_tone, yellowing: 0, darkness: [0.02, 0.3], fading: [0.02, 0.25]}
  - {effect: paper_fibre, with: paper_tone}
  - {effect: show_through, probability: 0.25}
  - {effect: yellowed_edges, probability: 0.2, with: paper_tone}
  - {effect: foxing, probability: 0.25, with: paper_tone}
  - {effect: tide_lines, probability: 0.07, with: paper_tone}
  - {effect: dirt, probability: 0.7}
  - {effect: stamps, probability: 0.01}
  - {effect: pen_marks, probability: 0.025}
  - {effect: folds, probability: 0.06}
  - {effect: creases, probability: 0.04}
  - {effect: tears, probability: 0.015}
  - {effect: wormholes, probability: 0.015}
  - {effect: wavy_lines, probability: 0.25}
  - {effect: perspective, probability: 0.35}
  - {effect: gutter, probability: 0.07}
  - {effect: uneven_light, probability: 0.4, with: paper_tone}
  - {effect: defocus, probability: 0.4, with: paper_tone, blur: [0.02, 0.045]}
  - {effect: film_scratches, probability: 0.08}
  - {effect: film_grain, probability: 0.6, with: paper_tone}
  - {effect: low_resolution, probability: 0.08}
  - {effect: sharpening, probability: 0.3, with: paper_tone}
  - {effect: jpeg, probability: 0.4, with: paper_tone}
  - {effect: binarisation, unless: paper_tone, softness: [0.5, 0.9], threshold: [0.42, 0.58]}

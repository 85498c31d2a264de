# The pretraining pages of "PHD: Pixel-Based Language Modeling of Historical Documents"
# (Borenstein et al., 2023), with the probabilities and ranges of the authors' code.
description: PHD's synthetic scans, with rules, specks, stains, holes, blur and rotation

# Lengths are pixels. [a, b] is drawn uniformly, both ends included.
typesetting:
  width: 368
  height: 368
  fonts: []             # folders, files or families; none means the built-in faces
  size: [13, 22]
  justify: true
  margin: 8             # at each side
  inset: 14             # a paragraph may add up to this much to each margin,
  inset_chance: 0.4     # this often
  gap: 2                # blank rows above a paragraph's ink
  max_blank: 0.1        # paragraphs are added while more than this share of the height is empty
  continue_chance: 0.8  # that the next paragraph follows on, in the same type

# Applied from top to bottom, each with its own probability. One number in place of [a, b] fixes it.
degrade:
  - effect: horizontal_rules  # black bars, each starting on a blank row
    probability: 0.1
    count: [1, 2]
    thickness: [2, 4]
    partial: 0.5              # how often a bar does not span the page,
    length: [0.136, 1]        # and its share of the width then

  - effect: vertical_rules    # black bars, each starting on a blank column
    probability: 0.1
    count: [1, 2]
    thickness: [2, 4]
    partial: 0.5
    length: [0.68, 1]
    margin: 15                # they stay this near to the sides

  - effect: bleed_through     # the page's mirror image shows from the back
    probability: 0.06
    opacity: 0.86             # the front's share of the mix: a normal draw with this mean
    deviation: 0.05           # and this standard deviation
    shift: [0, 9]             # of the back, right and down

  - effect: salt_and_pepper   # single white and black pixels
    probability: 0.2
    rate: [0, 0.01]           # each pixel's chance of either

  - effect: water_stains      # points scattered about a few centres, enlarged
    probability: 0.3
    count: [1, 3]
    size: [180, 299]          # side of the square that holds one stain
    darkness: [0.03, 0.1]
    centres: [1, 5]
    reach: [10, 24]           # of a centre from the middle, in hundredths of the size
    spread: [2, 10]           # of a point from its centre, likewise
    points: [10000, 99999]

  - effect: salt_and_pepper
    probability: 0.2
    rate: [0, 0.01]

  - effect: holes             # dense black clusters
    probability: 0.1
    count: [1, 3]
    size: [10, 99]
    centres: [1, 5]
    points: [500, 4999]
    spread_power: 0.3         # the spread is drawn from 1 up to the size to this power

  - effect: salt_and_pepper
    probability: 0.2
    rate: [0, 0.01]

  - effect: pepper_spots      # sparse black clusters
    probability: 0.3
    count: [1, 3]
    size: [20, 199]
    centres: [1, 5]
    points: [10, 59]
    spread_power: 0.5

  - effect: blur              # 3x3 Gaussian
    probability: 0.2
    passes: 1

  - effect: rotation          # about the centre; the labels turn too
    probability: 0.05
    degrees: [-5, 5]

  - effect: colour_jitter     # stays grey with --channels 1
    probability: 0.05
    deviation: 7.65           # of each channel's offset, in levels out of 255
    retone: 0.5               # how often brightness, contrast, hue or gamma change as well,
    jitter: 0.2               # and by how much at most

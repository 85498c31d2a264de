description: The pages of phd with no degradation, black on white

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

degrade: []

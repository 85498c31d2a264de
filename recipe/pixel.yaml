# The strips of "Language Modelling with Pixels" (Rust et al., 2023): as much running text as fits.
description: PIXEL's strips of 529 patches, full of text

# Lengths are pixels. A strip is 16 high.
strip:
  width: 8464            # rounded down to whole patches
  patch_width: 16        # or 32, or 64
  font: Noto Sans Regular
  em: 13.3333            # 8 pt at 120 dpi
  baseline: 11           # rows above it
  margin: 2              # between the text and the left edge or a black patch
  prefix: ""             # drawn before every text
  newline: " "           # drawn for a line end
  end_patch: true        # a black patch follows the text
  pair_patch: true       # and parts the two texts of a pair; otherwise the newline does

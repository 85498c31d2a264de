# The strips of Patch-and-Text Prediction, from "Improving Language Understanding from Screenshots"
# (Gao et al., 2024), with the figures of the authors' code.
description: PTP's strips of 256 tokens, a quarter of them masked

# Lengths are pixels. A strip is 16 high.
strip:
  width: 8176            # rounded down to whole patches: 511, and 512 with the class token
  patch_width: 16        # or 32, or 64
  font: Noto Sans Regular
  em: 13.8889            # 10 pt at 100 dpi
  baseline: 12           # rows above it
  margin: 0              # between the text and the left edge or a black patch
  prefix: "Beginning of the sequence:"  # drawn before every text
  newline: "//"          # drawn for a line end
  end_patch: true        # a black patch follows the text
  pair_patch: false      # the newline parts the two texts of a pair, not a black patch
  tokens:
    tokenizer: FacebookAI/roberta-base  # the paper's ids: OPT took over this vocabulary
    drawn: 256           # those that fit are the targets
    mask: 0.25           # each token's chance; a masked run is drawn as one <mask>

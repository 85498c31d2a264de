# The strips of the autoregressive model in "Improving Language Understanding from Screenshots"
# (Gao et al., 2024), with the figures of the authors' code.
description: Strips of 256 tokens with the 256 that follow, for the screenshot language model

# Lengths are pixels. A strip is 16 high.
strip:
  width: 8192            # rounded down to whole patches
  patch_width: 16        # or 32, or 64
  font: Noto Sans Regular
  em: 13.8889            # 10 pt at 100 dpi
  baseline: 12           # rows above it
  margin: 0              # between the text and the left edge or a black patch
  prefix: ""             # drawn before every text
  newline: "//"          # drawn for a line end
  end_patch: false       # no black patch follows the text
  pair_patch: false      # the newline parts the two texts of a pair, not a black patch
  tokens:
    # The paper uses LLaMA's. To train on from a checkpoint, give its name or folder as --tokenizer.
    tokenizer: HuggingFaceTB/SmolLM2-135M-Instruct
    drawn: 256
    following: 256       # the targets, from the first token that was not drawn

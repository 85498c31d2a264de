# The plans for a text model of the BERT family. It always starts from --init, which also decides its sizes.
# `trainer preset phd` explains the keys.

network:
  model_type: bert

classify:
  epochs: 3 # over a dataset folder, unless that takes more steps than these
  steps: 2000
  batch: 32
  # For MiniLM. A model wider than 384 gets less, in proportion to the square of its width, and one
  # that has learnt classes or scores before gets at most half.
  learning_rate: 1.0e-4
  schedule: linear
  warmup_steps: 200 # shrinks with the steps
  weight_decay: 0.01
  dropout: 0.1
  save_every: 250
  validation_rows: 2000

answer: &answer
  epochs: 2
  steps: 8000
  batch: 16
  learning_rate: 1.0e-4
  schedule: linear
  warmup_steps: 800
  weight_decay: 0.01
  dropout: 0.1
  save_every: 500
  validation_rows: 500

answer_again: *answer

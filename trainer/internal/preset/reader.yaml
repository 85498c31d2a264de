# A reader of lines, as the built-in one is. Train it on `synth generate --recipe reading`.
# `trainer preset phd` explains the keys of the plans.

network:
  model_type: reader
  frames: 256               # of a sample in training; a frame is 4 pixels, and a letter about 3 frames
  patch_features: 32        # of each 8×8 pixels
  stroke_features: 96       # of each 16×16 pixels
  hidden_size: 160          # of each frame
  intermediate_size: 160
  num_hidden_layers: 5      # each takes in more of the letters on either side
  layer_norm_eps: 1.0e-5

pretrain:
  steps: 10000
  batch: 16
  optimiser: muon           # for the matrices, in place of adamw
  learning_rate: 5.0e-3
  final_rate: 1.0e-5
  schedule: linear
  warmup_steps: 100
  weight_decay: 0.05
  beta2: 0.99
  save_every: 500
  validation_rows: 256

# From another reader, as on real scans.
adapt:
  steps: 400
  batch: 16
  optimiser: muon
  learning_rate: 1.5e-3
  final_rate: 1.0e-5
  schedule: linear
  warmup_steps: 10
  weight_decay: 0.05
  beta2: 0.99
  save_every: 100
  validation_rows: 256

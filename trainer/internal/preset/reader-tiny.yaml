# A reader that learns in five minutes on two cores. `trainer preset reader` explains the keys.

network:
  model_type: reader
  frames: 256
  patch_features: 32
  stroke_features: 48
  hidden_size: 96
  intermediate_size: 96
  num_hidden_layers: 3
  layer_norm_eps: 1.0e-5

pretrain:
  steps: 3600
  batch: 8
  optimiser: muon
  learning_rate: 1.0e-2
  final_rate: 1.0e-5
  schedule: linear
  warmup_steps: 40
  weight_decay: 0.05
  beta2: 0.99
  save_every: 600
  validation_rows: 128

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

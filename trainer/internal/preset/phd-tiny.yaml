# PHD at a hundredth of the size, for a laptop. `trainer preset phd` explains the keys.

network:
  image_size: 368
  hidden_size: 128
  num_hidden_layers: 3
  num_attention_heads: 4
  intermediate_size: 512
  decoder_hidden_size: 128
  decoder_num_hidden_layers: 1
  decoder_num_attention_heads: 4
  decoder_intermediate_size: 512
  layer_norm_eps: 1.0e-12
  mask_ratio: 0.28
  norm_pix_loss: true
  # Centred on a page's own levels. With white at 1, a run this short would go on learning to ignore the paper.
  image_mean: [0.875, 0.875, 0.875]
  image_std: [0.25, 0.25, 0.25]

pretrain:
  steps: 2000
  batch: 8
  learning_rate: 1.5e-3
  final_rate: 1.0e-5
  warmup_steps: 150
  weight_decay: 0.05
  beta2: 0.95
  save_every: 100
  validation_rows: 64

# Takes the place of pretrain with --letters.
letters:
  steps: 2000
  batch: 8
  optimiser: muon
  learning_rate: 1.0e-2
  final_rate: 1.0e-5
  schedule: linear
  warmup_steps: 150
  weight_decay: 0.05
  beta2: 0.95
  save_every: 200
  validation_rows: 64

classify:
  steps: 1500
  batch: 16
  learning_rate: 5.0e-4
  warmup_steps: 50
  weight_decay: 0.01
  save_every: 100
  validation_rows: 500
  patience: 5

answer:
  steps: 800
  batch: 16
  learning_rate: 1.0e-3
  warmup_steps: 100
  weight_decay: 0.01
  save_every: 100
  validation_rows: 300
  patience: 5

answer_again:
  steps: 300
  batch: 16
  learning_rate: 3.0e-4
  warmup_steps: 20
  weight_decay: 0.01
  save_every: 50
  validation_rows: 300
  patience: 10

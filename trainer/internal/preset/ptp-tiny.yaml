# PTP for a laptop. It is narrow because most of its work is on the vocabulary.
# `trainer preset phd` explains the keys.

network:
  model_type: ptp
  hidden_size: 64
  num_hidden_layers: 3
  num_attention_heads: 2
  intermediate_size: 256
  decoder_hidden_size: 64
  decoder_num_hidden_layers: 1
  decoder_num_attention_heads: 2
  decoder_intermediate_size: 256
  text_num_hidden_layers: 1
  text_num_attention_heads: 2
  text_intermediate_size: 192
  masking: spans
  mask_ratio: 0.1
  norm_pix_loss: true
  image_mean: [0.875, 0.875, 0.875]
  image_std: [0.25, 0.25, 0.25]

tokenizer: FacebookAI/roberta-base

pretrain:
  steps: 1000
  batch: 4
  learning_rate: 3.0e-3
  final_rate: 1.0e-5
  warmup_steps: 50
  weight_decay: 0.05
  beta2: 0.95
  save_every: 100
  validation_rows: 32

classify:
  steps: 1500
  batch: 16
  learning_rate: 1.0e-3
  warmup_steps: 50
  weight_decay: 0.01
  save_every: 100
  validation_rows: 500
  patience: 5

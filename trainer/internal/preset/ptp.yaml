# Patch-and-Text Prediction as published: PIXEL, and a decoder that writes the text.
# `trainer preset phd` explains the keys.

network:
  model_type: ptp
  hidden_size: 768
  num_hidden_layers: 12
  num_attention_heads: 12
  intermediate_size: 3072
  decoder_hidden_size: 512
  decoder_num_hidden_layers: 8
  decoder_num_attention_heads: 16
  decoder_intermediate_size: 2048
  text_num_hidden_layers: 12
  text_num_attention_heads: 12
  text_intermediate_size: 3072
  embedding_layernorm: false
  patch_loss: true
  text_loss: true
  masking: spans # or uniform
  mask_ratio: 0.1 # 0 masks no patch
  norm_pix_loss: true

tokenizer: FacebookAI/roberta-base # where neither the data nor a checkpoint names one

pretrain: # Table 8
  steps: 1000000
  batch: 256
  gpu_batch: 128
  learning_rate: 1.5e-4
  final_rate: 1.0e-5
  warmup_steps: 50000
  weight_decay: 0.05
  dropout: 0.1
  save_every: 5000
  validation_rows: 512

classify: # the middle of the grid in Table 9
  steps: 15000
  batch: 64
  learning_rate: 3.0e-5
  schedule: linear
  warmup_steps: 100
  dropout: 0.1
  save_every: 500
  validation_rows: 10000

tasks:
  mrpc: {save_every: 100}
  stsb: {save_every: 100}
  cola: {save_every: 100}
  rte: {save_every: 250}

# The screenshot model for a laptop. It is narrow because most of its work is on the vocabulary.
# `trainer preset phd` explains the keys.

network:
  model_type: llama
  hidden_size: 64
  num_hidden_layers: 3
  num_attention_heads: 2
  intermediate_size: 192
  tie_word_embeddings: true
  layer_norm_eps: 1.0e-5
  norm_pix_loss: true
  image_mean: [0.875, 0.875, 0.875]
  image_std: [0.25, 0.25, 0.25]

tokenizer: HuggingFaceTB/SmolLM2-135M-Instruct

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

# The autoregressive screenshot model of 380 million weights (with LLaMA's 32,000 tokens).
# With --init, the checkpoint's sizes replace these. `trainer preset phd` explains the keys.

network: # the keys of Hugging Face's LlamaConfig
  model_type: llama
  hidden_size: 1024
  num_hidden_layers: 24
  num_attention_heads: 16
  num_key_value_heads: 16
  intermediate_size: 2816
  tie_word_embeddings: false
  layer_norm_eps: 1.0e-5
  norm_pix_loss: true
  patch_loss: true

tokenizer: HuggingFaceTB/SmolLM2-135M-Instruct # where neither the data nor a checkpoint names one

pretrain: # Table 12
  steps: 500000
  batch: 256
  gpu_batch: 64
  learning_rate: 1.5e-4
  warmup_steps: 50000
  weight_decay: 0.05
  save_every: 2000
  validation_rows: 256

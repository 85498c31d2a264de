# The screenshot model of 1.3 billion weights, which the paper starts from Sheared-LLaMA-1.3B.
# With --init, the checkpoint's sizes replace these. `trainer preset phd` explains the keys.

network: # the keys of Hugging Face's LlamaConfig
  model_type: llama
  hidden_size: 2048
  num_hidden_layers: 24
  num_attention_heads: 16
  num_key_value_heads: 16
  intermediate_size: 5504
  tie_word_embeddings: false
  layer_norm_eps: 1.0e-5
  norm_pix_loss: true
  patch_loss: true

tokenizer: HuggingFaceTB/SmolLM2-135M-Instruct # where neither the data nor a checkpoint names one

pretrain: # Table 12
  steps: 50000
  batch: 256
  gpu_batch: 16
  learning_rate: 1.0e-4 # as in the authors' code
  warmup_steps: 2000
  weight_decay: 0.05
  save_every: 1000
  validation_rows: 256

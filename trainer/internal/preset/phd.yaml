# PHD as published: a ViT-MAE of 112 million weights that reads 368×368 pixels.
# Print this with `trainer preset phd`, edit a copy, and pass that to --model.

network: # the keys of Hugging Face's ViTMAEConfig
  model_type: vit_mae
  image_size: 368
  hidden_size: 768
  num_hidden_layers: 12
  num_attention_heads: 12
  intermediate_size: 3072
  decoder_hidden_size: 512
  decoder_num_hidden_layers: 8
  decoder_num_attention_heads: 16
  decoder_intermediate_size: 2048
  layer_norm_eps: 1.0e-12
  masking: rectangles # or spans, or uniform
  mask_ratio: 0.28
  norm_pix_loss: true
  padded_flash: false # true fine-tunes with cuDNN's attention, which is faster but has crashed
  image_mean: [0, 0, 0] # pixels enter as level / 255
  image_std: [1, 1, 1]

pretrain: # the paper's appendix A.1; decay and dropout are from the authors' code
  steps: 1000000
  batch: 176
  gpu_batch: 176 # at most, on one GPU at once; a larger batch is accumulated
  learning_rate: 1.5e-4
  schedule: cosine # or linear
  final_rate: 1.0e-5
  warmup_steps: 50000 # shrinks in proportion with --steps, and is 0 with --init
  weight_decay: 0.05
  beta1: 0.9
  beta2: 0.999
  clip: 1 # the largest norm of the gradient
  dropout: 0.1
  save_every: 5000 # steps between validations and checkpoints
  validation_rows: 704

classify: # Table 4, whose rate of 5e-2 is taken to be a misprint
  steps: 10000
  batch: 128
  learning_rate: 5.0e-5
  warmup_steps: 100
  weight_decay: 1.0e-5
  save_every: 100
  validation_rows: 10000
  patience: 5 # validations without a better score before the run stops

tasks: # where Table 4 differs by task
  mnli: {batch: 172, save_every: 500}
  qqp: {batch: 172, save_every: 500}
  qnli: {save_every: 500}
  sst2: {save_every: 500}
  mrpc: {batch: 172}
  rte: {batch: 172, save_every: 250}
  wnli: {batch: 172}

answer: # SQuAD, appendix A.1
  steps: 50000
  batch: 128
  learning_rate: 6.75e-6
  warmup_steps: 100
  weight_decay: 1.0e-5
  save_every: 1000
  validation_rows: 4000
  patience: 10

answer_again: # from a model that answers already to a historical set
  steps: 1000
  batch: 128
  learning_rate: 6.75e-6
  warmup_steps: 100
  weight_decay: 1.0e-5
  dropout: 0.2
  save_every: 100
  validation_rows: 4000
  patience: 10

# SSAG-Net's Table 5 on a CPU: MiniLM in BERT's place, with its top two layers fine-tuned on excerpts of each story.
model:
  encoder:
    name: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    frozen: false
  packer: per-option
  story_pieces: 48
  word_matching: true
  frames: tlua
encoder_dropout: false
dev_share: 0.1
training:
  epochs: 6
  patience: 2
  batch_size: 10
  learning_rate: 5.0e-4
  encoder_learning_rate: 2.0e-4
  frozen:
    - encoder.network.embeddings
    - encoder.network.encoder.layer.0
    - encoder.network.encoder.layer.1
    - encoder.network.encoder.layer.2
    - encoder.network.encoder.layer.3

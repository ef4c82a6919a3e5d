# SSAG-Net's Table 5, with its settings; data=[squad2] gives Table 4.
# Their other rows are model.syntax=false, model.frames=null, and both.
model:
  encoder:
    name: google-bert/bert-base-uncased
    frozen: false
  packer: per-option
  max_pieces: 382
  frames: tlua
  alpha: 0.5
  width: 768
  heads: 12
dev_share: 0.1
training:
  epochs: 3
  batch_size: 2
  accumulation: 5
  learning_rate: 2.0e-5
  encoder_learning_rate: 2.0e-5

# The shipped frame parser: a low-rank adapter and heads on MiniLM, trained on FrameNet 1.7.
task: frame-parser
model:
  encoder:
    name: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  dropout: 0.25
running_text_repeats: 2
training:
  epochs: 6
  batch_size: 128
  learning_rate: 1.5e-3
  encoder_learning_rate: 6.0e-4
  weight_decay: 0.05

# Fit the heads of the checkpoint in start_from to your own questions. The model's settings are the checkpoint's.
task: adapt
folds: 5
training:
  epochs: 3
  batch_size: 16
  learning_rate: 2.0e-4
  encoder_learning_rate: 5.0e-4
  weight_decay: 0

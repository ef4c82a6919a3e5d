# FSR's Table 3, on a bi-LSTM. Its rows are model.frames=null, lua, tlua and fra. The paper gives no training settings.
model:
  architecture: fsr
  encoder:
    name: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    frozen: false
    recurrent: true
  packer: per-option
  word_matching: true
  syntax: false
  frames: fra
dev_share: 0.1
training:
  epochs: 4
  patience: 2
  batch_size: 16
  learning_rate: 1.0e-3
  encoder_learning_rate: 3.0e-4

# FSR's Table 3, on BERT. Its rows are model.frames=null, lua, tlua and fra. The paper gives no training settings.
model:
  architecture: fsr
  encoder:
    name: google-bert/bert-base-uncased
    frozen: false
  packer: per-option
  max_pieces: 512
  syntax: false
  frames: fra
dev_share: 0.1
training:
  epochs: 3
  batch_size: 2
  accumulation: 5

# The shipped `large`: SSAG-Net with TLUA on the frozen encoder of Flan-T5 large.
model:
  encoder:
    name: google/flan-t5-large
    revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
  shared_layers: 10
  frames: tlua
  heads: 2
  dropout: 0.2
  decoder: true
data: [mctest, squad2, fairytaleqa]
reworded_limit: 1200
made_questions: true
keep_match: false
folds: 5
dev_share: 0.05
training:
  epochs: 3
  learning_rate: 1.5e-3
  weight_decay: 0.1

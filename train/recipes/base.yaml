# The shipped `base`: SSAG-Net with TLUA on the frozen encoder of Flan-T5 base.
model:
  encoder:
    name: google/flan-t5-base
    revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2
  shared_layers: 2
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
  epochs: 2
  learning_rate: 1.5e-3
  weight_decay: 0.1

# The shipped `base`: SSAG-Net with FRA on the frozen encoder of Flan-T5 base.
model:
  encoder:
    name: google/flan-t5-base
    revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2
  shared_layers: 2
data: [mctest, squad2, fairytaleqa]
open_limit: 1000
made_questions: true
folds: 5
training:
  epochs: 1
  max_steps: 40
  learning_rate: 2.0e-4

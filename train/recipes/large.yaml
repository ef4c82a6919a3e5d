# The shipped `large`: SSAG-Net with FRA on the frozen encoder of Flan-T5 large.
model:
  encoder:
    name: google/flan-t5-large
    revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
  shared_layers: 10
data: [mctest, squad2, fairytaleqa]
open_limit: 1000
made_questions: true
folds: 5
training:
  epochs: 1
  max_steps: 40
  learning_rate: 2.0e-4

# The shipped `base`: SSAG-Net with FRA on the frozen encoder of Flan-T5 base.
model:
  encoder:
    name: google/flan-t5-base
    revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2
folds: 5

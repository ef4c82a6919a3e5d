# The shipped `large`: SSAG-Net with FRA on the frozen encoder of Flan-T5 large.
model:
  encoder:
    name: google/flan-t5-large
    revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
folds: 5

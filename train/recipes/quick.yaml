# A first run: `base`'s layout on 300 MCTest questions, with a fifth of them held out.
model:
  encoder:
    name: google/flan-t5-base
    revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2
  shared_layers: 6
  frames: tlua
choice_limit: 300
dev_share: 0.2
training:
  epochs: 1

# SSAG-Net's Table 5. Add data=[squad2] for Table 4.
recipe: ssag-net
rows:
  No branches: [model.syntax=false, model.frames=null]
  Syntax: [model.frames=null]
  Frames: [model.syntax=false]
  Syntax and frames: []

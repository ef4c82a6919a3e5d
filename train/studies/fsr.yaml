# FSR's Table 3. Add --recipe fsr-bert for its BERT rows.
recipe: fsr-lstm
rows:
  No frames: [model.frames=null]
  LUA: [model.frames=lua]
  TLUA: [model.frames=tlua]
  FRA: [model.frames=fra]

# What each branch adds to a frozen Flan-T5 base. The first row is the baseline.
recipe: base
overrides: ["data=[mctest]", made_questions=false]
rows:
  No branches: [model.syntax=false, model.frames=null]
  Syntax: [model.frames=null]
  LUA: [model.syntax=false, model.frames=lua]
  TLUA: [model.syntax=false, model.frames=tlua]
  FRA: [model.syntax=false]
  Syntax and FRA: []
  Both, shuffled trees: [control=shuffled trees]
  Both, shuffled frames: [control=shuffled frames]

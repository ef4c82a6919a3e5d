# What each branch adds to the spans of a frozen Flan-T5 large. Every row has the same network.
recipe: large
overrides: ["data=[squad2, fairytaleqa]", reworded_limit=0, made_questions=false, dev_share=0, training.epochs=2]
folds: 2
rows:
  Shuffled trees and frames: [control=shuffled trees and frames]
  Trees and frames: []
  Trees alone: [control=shuffled frames]
  Frames alone: [control=shuffled trees]

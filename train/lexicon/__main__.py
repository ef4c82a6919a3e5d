from train.lexicon.build import main

main()

"""The questions to train on: public data sets, and those that rules make from them."""

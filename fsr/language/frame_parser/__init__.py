"""Our frame-semantic parser: targets, frames and roles from one encoder pass over each sentence."""

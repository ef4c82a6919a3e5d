"""What the reader's model and the frame parser share: encoders, adapters, padding, storage and devices."""

"""Why an answer was given."""

"""From a network's scores on passages to one answer."""

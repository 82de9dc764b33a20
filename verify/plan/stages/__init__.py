"""The stages of an examination. Each file has one: its plan first, and then the units that it sends to workers."""

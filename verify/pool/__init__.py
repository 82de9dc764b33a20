"""Worker processes, and the scheduler that keeps them busy."""

# Between two collections of garbage. Imports and traces make many objects that live long, and next to no cycles.
YOUNG_OBJECTS = 30_000

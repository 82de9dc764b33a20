"""Where a worker process starts."""

from verify.pool.inside_worker import serve


def main(descriptor: int) -> None:
    serve(descriptor, _preload)


def _preload() -> None:
    """What nearly every claim needs. The compiled code takes long to load, so the parent process never imports it."""
    import verify.batch.machine
    import verify.hunt.moves
    import verify.plan.stages.survey  # noqa: F401

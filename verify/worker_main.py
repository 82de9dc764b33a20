"""Where a worker process starts."""

from functools import partial

from verify.pool.inside_worker import serve
from verify.streams import tolerant_streams


def main(descriptor: int, searching: bool) -> None:
    with tolerant_streams():  # a claim that prints must not fail for want of a reader
        serve(descriptor, partial(_preload, searching))


def _preload(searching: bool) -> None:
    """What nearly every claim needs. The compiled code takes long to load, so the parent process never imports it."""
    import verify.meaning.reads

    if searching:
        import verify.batch.machine
        import verify.hunt.moves
        import verify.plan.stages.survey

    verify.meaning.reads.install()

"""Checks stored certificates against graphs traced afresh. It runs in a worker, and loads no prover."""

import gzip
import io
import zlib

import msgspec

from verify.kernel.signs.checker import Rejected, check_certificate
from verify.plan.targets import Target, cases_of, claim_of, task
from verify.trace.tracer import NoTrace, trace_claim

MAX_CERTIFICATE_BYTES = 200_000_000


@task
def recheck(target: Target, certificates: list[tuple[int, bytes]]) -> str:
    """Why one of them fails, or "" if none does."""
    for index, compressed in certificates:
        case, size = cases_of(target)[index]
        try:
            certificate = msgspec.json.decode(gzip.GzipFile(fileobj=io.BytesIO(compressed)).read(MAX_CERTIFICATE_BYTES))
            check_certificate(trace_claim(claim_of(target), case), certificate)
        except (
            Rejected,
            NoTrace,
            OSError,
            EOFError,
            zlib.error,
            msgspec.DecodeError,
            RecursionError,
        ) as error:
            return f"the one for case {index} {size or ''} is rejected: {error}"
    return ""

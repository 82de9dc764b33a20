"""What a run found. `schema.py` has the records, and `file.py` reads and writes them."""

from verify.results.file import R, encode_results, read_limited, read_results, storable, write_results  # noqa: F401
from verify.results.schema import *  # noqa: F403

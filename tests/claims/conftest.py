from pathlib import Path

import pytest

import verify
from verify.language.claims import Claim


@pytest.fixture(scope="session")
def papers() -> Path:
    return Path(__file__).resolve().parents[2] / "claims"


@pytest.fixture(scope="session")
def declared(papers: Path) -> dict[str, Claim]:
    """Every claim of both papers, by id."""
    return {
        f"{file.parent.name}.{value.name}": value
        for file in sorted(papers.glob("*/*.py"))
        for value in vars(verify.load(file)).values()
        if isinstance(value, Claim)
    }

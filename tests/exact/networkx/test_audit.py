"""Each function of networkx that a claim may call agrees with its definition."""

import pytest

from tests.exact.networkx import (
    building,
    connectivity,
    generators,
    matrices,
    reading,
    searches,
    shapes,
    structure,
    trees,
    walks,
)
from tests.exact.networkx.harness import BY_NAME, audit
from verify.exact.libraries.graph_list import ROWS

SUBJECTS = (building, connectivity, generators, matrices, reading, searches, shapes, structure, trees, walks)
TABLES = [subject.ORACLES for subject in SUBJECTS]
ORACLES = {name: oracle for oracles in TABLES for name, oracle in oracles.items()}


def test_the_list_and_the_audit_cover_the_same_functions():
    listed = [item.partition(":")[0] for *_, items in ROWS for item in items.split()]
    assert sorted(listed) == sorted(BY_NAME) == sorted(name for oracles in TABLES for name in oracles)


@pytest.mark.filterwarnings("ignore:The hashes produced")
@pytest.mark.parametrize("name", ORACLES)
def test_it_agrees_with_its_definition(name):
    audit(name, ORACLES[name])

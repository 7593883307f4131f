import pytest
from lxml import etree


@pytest.fixture(scope="session")
def tei_schema(data):
    return etree.RelaxNG(etree.parse(data / "schemas/TEILex0.rng"))

import pytest

from pca_workbench.reading.formats import delimited


@pytest.fixture
def small_chunks(monkeypatch):
    """Makes a small file take the route of a large one: a sample, then many chunks."""
    monkeypatch.setattr(delimited, "HEAD_BYTES", 300)
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 400)


@pytest.fixture(params=["whole", "chunked"])
def either_route(request):
    if request.param == "chunked":
        request.getfixturevalue("small_chunks")

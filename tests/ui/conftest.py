import pytest

from pca_workbench.ui.server import store as storing


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """No test touches the data folder of whoever runs it."""
    monkeypatch.setenv("PCA_WORKBENCH_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("PCA_WORKBENCH_KEEP_DAYS", raising=False)
    storing.store.cache_clear()
    yield storing.store()
    storing.store.cache_clear()

import pytest


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "app.conf"
        path.write_text(text)
        return path

    return save

import pytest

from tests.helpers import read


@pytest.fixture
def parse(tmp_path):
    def parse(content, **options):
        path = tmp_path / "file.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path, **options)

    return parse

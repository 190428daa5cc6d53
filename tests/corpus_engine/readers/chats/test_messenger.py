import json

import pytest

from tests.corpus_engine.readers.helpers import said


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_messengers_bytes_become_text_again(encoding):
    name, text = (cell.encode().decode(encoding) for cell in ("Zoë", "déjà 😀"))
    message = {"sender_name": name, "timestamp_ms": 1_700_000_000_000, "content": text}
    assert said(json.dumps({"messages": [message]})) == [("Zoë", "déjà 😀")]

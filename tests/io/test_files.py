"""Decoding never depends on which characters a file has, or on which comes first."""

import pytest

from riskproofs.errors import InputError
from riskproofs.io.files import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("first", [*'a1"#[+-–€£¿é \n\x1b'])
def test_text_comes_back_as_it_was_saved(tmp_path, encoding, first):
    text = first + "–1 234,5 € £ ¥ p² × ½" + "−π" * (encoding != "cp1252")
    (tmp_path / "x").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "x") == text


def test_a_macs_pi_never_becomes_an_exponent(tmp_path):
    (tmp_path / "x").write_bytes('formula = "sin(2πp)"'.encode("mac_roman"))
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_text(tmp_path / "x")

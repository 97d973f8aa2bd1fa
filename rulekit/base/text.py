"""Users' text, made safe to show."""

_CONTROLS = {code: repr(chr(code))[1:-1] for code in (*range(0x20), *range(0x7F, 0xA0))}


def printable(text: str) -> str:
    """With control characters spelt out, so that text cannot steer a terminal."""
    return text.translate(_CONTROLS)

"""Users' text, made safe to show."""

# Control characters, line separators and direction overrides, and lone surrogates.
_UNSAFE = (range(0x20), range(0x7F, 0xA0), range(0x2028, 0x202F), range(0x2066, 0x206A), range(0xD800, 0xE000))
_CONTROLS = {code: repr(chr(code))[1:-1] for codes in _UNSAFE for code in codes}


def printable(text: str) -> str:
    """With control characters spelt out, so that text cannot steer a terminal."""
    return text.translate(_CONTROLS)

"""Database URLs without their passwords. These work on text, so also on a URL that is mistyped."""

import re
from urllib.parse import quote, quote_plus, unquote, unquote_plus

_HIDDEN = "***"
# Up to the last `@`, since people do not escape the ones in their passwords.
_IN_USER_PART = re.compile(r"^((?:[\w+.-]+:/+|(?![\w+.-]+:[/\\]))[^:/]*:)(.*)(?=@)", re.DOTALL)
_IN_QUERY = re.compile(
    r"((?:^|[?&;\s])[\w.-]*(?:password|passwd|pwd|secret|token|odbc_connect)[\w.-]*\s*=\s*)([^&]*)", re.IGNORECASE
)


def without_password(url: str) -> str:
    """The URL with `***` for a password in its user part or its query."""
    return _split(str(url))[0]


def scrub(message: str, url: str) -> str:
    """A message, such as a driver's, without the URL's passwords, escaped or not."""
    shown, secrets = _split(str(url))
    # A driver takes what follows an unescaped `@` for the host, and names that.
    secrets += [part for secret in secrets if "@" in secret for part in re.split("[@:/?]", secret.partition("@")[2])]
    forms = {form(secret) for secret in secrets for form in (str, unquote, unquote_plus, quote, quote_plus)} - {""}
    parts = message.split(str(url)) if url else [message]
    for form in sorted(forms, key=len, reverse=True):
        # A very short password would otherwise blot out parts of ordinary words.
        pattern = re.escape(form) if len(form) > 3 else rf"(?<![^\W_]){re.escape(form)}(?![^\W_])"
        parts = [re.sub(pattern, _HIDDEN, part) for part in parts]
    return shown.join(parts)


def with_escaped_password(url: str) -> str:
    """So that SQLAlchemy does not end the password at an `@` in it."""
    if url.startswith("sqlite"):
        return url
    query = _IN_QUERY.search(url)
    end = query.start() if query else len(url)
    return _IN_USER_PART.sub(lambda found: found[1] + found[2].replace("@", "%40"), url[:end]) + url[end:]


def _split(url: str) -> tuple[str, list[str]]:
    secrets: list[str] = []

    def hide(found: re.Match[str]) -> str:
        secrets.append(found[2])
        return found[1] + _HIDDEN

    url = _IN_QUERY.sub(hide, url)
    return url if url.startswith("sqlite") else _IN_USER_PART.sub(hide, url), secrets

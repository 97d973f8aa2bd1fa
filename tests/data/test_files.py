import gzip

import pytest

from rulekit.api.reading import decode, read_bytes, read_json, read_text, read_yaml, suffix_of
from rulekit.base.errors import InputError
from rulekit.data.urls import scrub, without_password


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "€5,b", "µg,½", "# café\ncrème", "Smørrebrød,Æble", "“a”", ""])
def test_short_texts_are_decoded(text, encoding):
    assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize("text", ["a → b", "молоко", "牛乳"])
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode(), "file") == text


def test_gzip_is_known_by_content(write):
    assert read_text(write("plain.txt", gzip.compress(b"a\r\nb\r"))) == "a\nb\n"
    assert read_bytes(write("not.gz", "a")) == b"a"
    assert suffix_of("HP.OBO.GZ") == ".obo"


@pytest.mark.parametrize(
    ("content", "cause"), [(gzip.compress(b"abc" * 99, mtime=0)[:-9], "cut short"), (b"\x89PNG\r\n\0\0", "not text")]
)
def test_broken_files_are_named(write, content, cause):
    with pytest.raises(InputError, match=f"broken.csv: .*{cause}"):
        read_text(write("broken.csv", content))


def test_missing_file_is_named():
    with pytest.raises(InputError, match=r"nowhere\.csv: No such file"):
        read_bytes("nowhere.csv")


def test_gzip_that_expands_hugely_is_refused(write):
    with pytest.raises(InputError, match="200 times its size"):
        read_bytes(write("bomb.gz", gzip.compress(b"a" * (1 << 24)) * 100))


def test_yaml_scalars_stay_text():
    text = "no: [on, 010, 1.10, null]\nleft out:\nbase: &base {a: 1}\nmore: {<<: *base, b: ''}"
    expected = {"no": ["on", "010", "1.10", "null"], "left out": None, "base": {"a": "1"}, "more": {"a": "1", "b": ""}}
    assert read_yaml(text, "file") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", 'line 3: The key "a" is already on line 1'),
        ("a: [1\nb: 2", "line 2: This is not valid YAML"),
        ("[" * 300 + "]" * 300, "200 levels"),
        ("a:\n\tb: 1", "line 2: .*not tabs"),
        ("a: &a [*a]", "no finished anchor"),
        ("a: 1\n---\nb: 2", "more than one"),
        ("l0: &l0 [x]\n" + "".join(f"l{n + 1}: &l{n + 1} [*l{n}, *l{n}]\n" for n in range(40)), "Aliases stand for"),
    ],
    ids=["repeated key", "syntax", "deep", "tab", "cycle", "two documents", "aliases"],
)
def test_bad_yaml(text, message):
    with pytest.raises(InputError, match=message):
        read_yaml(text, "file")


def test_bad_json():
    with pytest.raises(InputError, match="file, line 2: This is not valid JSON"):
        read_json('{"a":\n}', "file")
    with pytest.raises(InputError, match="nested too deeply"):
        read_json("[" * 100_000, "file")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("postgresql://me:p@ss%1@host:5432/db", "postgresql://me:***@host:5432/db"),
        ("postgresql://me@host:5432/db?password=a@b&x=1", "postgresql://me@host:5432/db?password=***&x=1"),
        ("postgresql:/me:se/cret@host", "postgresql:/me:***@host"),
        ("postgresql://me@host:5432/db", "postgresql://me@host:5432/db"),
        ("sqlite:///100%.db", "sqlite:///100%.db"),
    ],
)
def test_passwords_are_hidden(url, shown):
    assert without_password(url) == shown


def test_messages_lose_the_password_escaped_or_not():
    url = "postgresql://me:p%40word@host/db"
    assert scrub(f"p@word, p%40word in {url}", url) == "***, *** in postgresql://me:***@host/db"

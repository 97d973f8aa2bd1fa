"""The contract of ontology loaders."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rulekit.base.errors import InputError, PluginError
from rulekit.contract.descriptors import OntologyLoader
from rulekit.data.files import read_bytes, suffix_of
from rulekit.ontology.build import build
from rulekit.ontology.draft import OntologyFile
from rulekit.ontology.loading import HEAD_BYTES, read_draft
from rulekit.ontology.record import to_bytes
from rulekit.testing.contract import Arguments, Case, Contract, NotChecked, require

_NO_ONTOLOGIES = {
    "a file of one letter": b"x",
    "a file of prose": b"Dear colleague\n  please find no ontology attached\n",
    "a binary file": bytes(range(256)),
}


def _file(path: Path) -> Arguments:
    return (OntologyFile(path, read_bytes(path)),)


class LoaderContract(Contract[OntologyLoader]):
    checks = (*Contract.checks, "recognition")
    argument_names = ("file",)

    def _own_samples(self) -> list[Path]:
        recognises, suffixes = self.descriptor.recognises, self.descriptor.suffixes
        with self.bound.blamed():
            recognised = [path for path in self.samples if recognises and recognises(read_bytes(path)[:HEAD_BYTES])]
        return recognised or [path for path in self.samples if suffix_of(path) in suffixes]

    def ordinary(self) -> list[Case]:
        if not (own := self._own_samples()):
            raise NotChecked("It needs a file in its format: add --sample FILE.")
        return [Case(path.name, partial(_file, path)) for path in own]

    def edges(self) -> list[Case]:
        contents = dict(_NO_ONTOLOGIES)
        for path in self._own_samples():
            whole = read_bytes(path)
            ends = {len(whole) * part // 7 for part in range(1, 7)}
            contents |= {f"the first {end} bytes of {path.name}": whole[:end] for end in sorted(ends)}
        return [Case(name, partial(tuple, [content])) for name, content in contents.items()]

    def outcome(self, *arguments: Any) -> bytes:
        draft = read_draft(arguments[0], [self.bound])
        with self.bound.blamed():
            return to_bytes(build(draft))

    def declaration(self) -> None:
        super().declaration()
        require(
            self.descriptor.suffixes or self.descriptor.recognises, "Without suffixes or recognises it is never used."
        )

    def edge_cases(self) -> None:
        """Broken input may load or be refused, but only by an `InputError`."""

        def survives(content: bytes) -> None:
            with TemporaryDirectory() as folder:
                path = Path(folder, "sample" + "".join(self.descriptor.suffixes[:1]))
                path.write_bytes(content)
                try:
                    self.outcome(OntologyFile(path, content))
                except InputError:
                    return
                except PluginError as error:
                    raise PluginError(f"{error}. Raise file.error(cause, line) instead.") from error.__cause__

        self.each(self.edges(), survives)

    def recognition(self) -> None:
        recognises = self.descriptor.recognises
        if recognises is None:
            raise NotChecked("It is chosen by suffix alone.")

        def declines(content: bytes) -> None:
            with self.bound.blamed():
                claimed = recognises(content)
            require(not claimed, "recognises() claims it, and so would take files from other loaders.")

        self.each([Case(name, partial(tuple, [content])) for name, content in _NO_ONTOLOGIES.items()], declines)

"""For ontology loaders: the file that one is given, and the draft that it returns.

```
def read_pairs(file: OntologyFile) -> OntologyDraft:
    return OntologyDraft(is_a=[tuple(line.split(" is a ")) for line in file.text.splitlines()])
```
"""

from rulekit.base.errors import suggestion
from rulekit.ontology.build import build
from rulekit.ontology.draft import MAX_LEVELS, OntologyDraft, OntologyFile

__all__ = ["MAX_LEVELS", "OntologyDraft", "OntologyFile", "build", "suggestion"]

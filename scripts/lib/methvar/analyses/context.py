"""What a section's check may consult."""

from dataclasses import dataclass, field
from typing import Any

from methvar.engine.design import Design
from methvar.errors import InputError, choices
from methvar.io.sheet import Sheet


@dataclass(frozen=True)
class Context:
    """An entry with a mistake of its own has no sheet or design, and its users pass it over."""

    study: dict[str, Any]
    sheets: dict[str, Sheet]
    designs: dict[tuple[str, str], Design] = field(default_factory=dict)  # by section and name

    def entry(self, section: str, name: str) -> dict[str, Any]:
        if name not in self.study[section]:
            known = choices(name, self.study[section])
            raise InputError(f"'{name}' is not among the {section}. {known}")
        return self.study[section][name]

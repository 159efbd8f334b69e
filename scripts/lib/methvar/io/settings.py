"""Settings as frozen models, and the types that their keys share.

A key's docstring is its entry in the config reference and in the schema.
"""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, WrapValidator

from methvar.errors import listing

Item = TypeVar("Item")


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        serialize_by_alias=True,
        validate_by_name=True,
        defer_build=True,
    )

    @classmethod
    def of(cls, *sources: "Settings", **more: Any) -> Self:
        """From those keys of the `sources` that this model has too. Later ones prevail."""
        shared = {key: value for own in sources for key, value in own if key in cls.model_fields}
        return cls.model_validate(shared | more)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def without(self, *keys: str) -> Self:
        """With these keys at their defaults, so that editing them reruns no job that gets this."""
        return self.but(**{key: type(self).model_fields[key].get_default() for key in keys})

    def given(self, *keys: str) -> list[str]:
        """Those of the keys that have a value."""
        return [key for key in keys if getattr(self, key) not in (None, (), {})]

    def dump(self) -> dict[str, Any]:
        """As JSON holds them, for a rule's parameters and facts.json."""
        return self.model_dump(mode="json", exclude_none=True)


def explained(complaint: str) -> WrapValidator:
    """Replaces whatever is wrong with a value by one complaint, in which {} is the value."""

    def validate(value: Any, handler: Any) -> Any:
        try:
            return handler(value)
        except ValidationError:
            raise ValueError(complaint.replace("{}", shown(value), 1)) from None

    return WrapValidator(validate)


def shown(value: Any) -> str:
    return "nothing" if value is None else listing([_with_lists(value)])


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(item) for key, item in value.items()}
    return list(map(_with_lists, value)) if type(value) is tuple else value


def expanded(path: str | Path) -> Path:
    """As in a shell, a `~name` that is no user's stays as it is. `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def _each_once(items: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(set(items)) < len(items):
        raise ValueError(f"repeats an entry, but is {shown(items)}.")
    return items


Distinct = Annotated[
    tuple[Item, ...], Field(json_schema_extra={"uniqueItems": True}), AfterValidator(_each_once)
]
Text = Annotated[str, Field(min_length=1)]
File = Annotated[Text, AfterValidator(lambda path: str(expanded(path)))]
Name = Annotated[
    str,
    # Compiled, so that `\w` means what it does in the rules' wildcards, and not in Rust.
    Field(pattern=re.compile(r"^\w[\w.-]{0,79}$(?!\n)")),
    explained(
        "{} is not allowed. Names become folders, so use up to 80 letters, digits, _, . and -."
    ),
]
Url = Annotated[
    str,
    Field(pattern=r"^https?://\S+$"),
    explained("{} is not allowed. Give an address that starts with http:// or https://."),
]
# From a file, the text as typed. From `--config`, a number or truth value is matched to the sheet.
Cell = Annotated[str | int | float | bool, explained("expected a single value, but found {}.")]
Cells = Annotated[tuple[Cell, ...], Field(min_length=1)]
Where = Mapping[str, Cells]
ColumnTypes = Mapping[str, Literal["factor", "number"]]
Recoding = Mapping[str, Mapping[str, Cell]]
Count = Annotated[int, Field(ge=1)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Share = Annotated[float, Field(gt=0, le=1)]

"""Pydantic models whose errors are one sentence that names the place and the cause."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from gridmdp.support import limits
from gridmdp.support.errors import InputError, quoted, suggestion

Chance = Annotated[float, Field(strict=True, ge=0, le=1)]
Reward = Annotated[float, Field(strict=True, ge=-limits.REWARD, le=limits.REWARD)]


def _without_point(number: object) -> object:
    """NumPy and spreadsheets write whole numbers as 2.0."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


WHOLE = BeforeValidator(_without_point)
Index = Annotated[int, Field(strict=True, ge=0), WHOLE]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_fields(cls, data: Any) -> Any:
        if isinstance(data, dict):
            known = cls.model_fields
            for name in data:
                if name not in known:
                    hint = suggestion(str(name), known)
                    raise InputError(f"{quoted(name)} is not a known field{hint}")
        return data

    @classmethod
    def parse(cls, data: object) -> Self:
        """Validate JSON-like data, raising InputError."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(_sentence(error.errors()[0], data)) from None


def _allow_schema_field(schema: dict[str, Any]) -> None:
    schema["properties"]["$schema"] = {"type": "string"}


class FileModel(Model):
    """A whole file. Its `version` field lists those that can be read."""

    model_config = ConfigDict(json_schema_extra=_allow_schema_field)

    @model_validator(mode="before")
    @classmethod
    def _read_fields(cls, data: Any) -> Any:
        """The version comes first, since it may explain anything else that is wrong."""
        if not isinstance(data, dict):
            return data
        require_version(data, max(get_args(cls.model_fields["version"].annotation)))
        # A file may name its JSON Schema for an editor's sake.
        return cls._read_as_typed({name: own for name, own in data.items() if name != "$schema"})

    @classmethod
    def _read_as_typed(cls, data: dict[str, Any]) -> dict[str, Any]:
        """Where a format tidies what people type, before any field is checked."""
        return data


def require_version(data: dict[str, Any], newest: int) -> None:
    version = data.get("version", newest)
    if isinstance(version, int | float) and version > newest:
        raise InputError(
            f"This is version {quoted(version)} of the format, and this gridmdp reads up to "
            f"version {newest}; upgrade gridmdp to open it."
        )


def _sentence(error: Mapping[str, Any], data: object) -> str:
    place = "".join(_path(error, data)).lstrip(".")
    kind, given = error["type"], error["input"]
    if kind == "value_error":
        cause = str(error["ctx"]["error"])
        return f"In {place}: {cause}" if place else cause
    if kind == "missing":
        return f"{place} is missing."
    if kind == "union_tag_not_found":
        return f"{place} needs a 'kind'."
    if kind == "union_tag_invalid":
        kinds = error["ctx"]["expected_tags"].replace("'", "").split(", ")
        tag = error["ctx"]["tag"]
        return f"{place} has the unknown kind {quoted(tag)}{suggestion(tag, kinds)}"
    wanted = {
        "tuple_type": "should be a list",
        "model_type": "should be an object",
        "model_attributes_type": "should be an object",
        "too_short": "should not be empty",
    }.get(kind, error["msg"].removeprefix("Input ").replace("Tuple", "it"))
    return f"{place or 'The file'} {wanted}, not {quoted(given)}."


def _path(error: Mapping[str, Any], data: Any) -> Iterator[str]:
    """The steps of an error's location that are in the data, without pydantic's own labels."""
    for number, step in enumerate(error["loc"], 1):
        try:
            data = data[step]
        except (LookupError, TypeError):
            if error["type"] != "missing" or number < len(error["loc"]):
                continue
        name = str(step)
        yield (
            f".{name[:40]}"
            if name.isidentifier() and (len(name) > 1 or number == 1)
            else f"[{quoted(step)}]"
        )

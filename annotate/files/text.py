"""Files as text, and YAML in which every value is text."""

from typing import Any

import yaml

from annotate.base.errors import Refusal

MAX_YAML_CHARACTERS = 5_000_000
MAX_NESTING = 32


def decode(content: bytes, name: str) -> tuple[str, str]:
    """The text, and the encoding that it was found to have."""
    import chardet

    encoding = chardet.detect(
        content, max_bytes=len(content) or 1, prefer_superset=True, compat_names=False
    )["encoding"]
    if encoding is None:
        raise Refusal(f"{name} is not a text file.")
    try:
        return content.decode(encoding), encoding
    except UnicodeError as error:
        raise Refusal(f"{name} is damaged or mixes encodings. Save it again as UTF-8.") from error


class _TextLoader(yaml.BaseLoader):
    """The base loader keeps `no` and `-1` as they are written. This one also notices repeats."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"“{key.value}” is given twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(text: str, name: str) -> Any:
    if len(text) > MAX_YAML_CHARACTERS:
        raise Refusal(f"{name} is longer than {MAX_YAML_CHARACTERS:,} characters.")
    try:
        depth = 0
        for event in yaml.parse(text, _TextLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise Refusal(f"{name} is nested more than {MAX_NESTING} levels deep.")
        return yaml.load(text, _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise Refusal(
            f"{name}{line}: this is not valid YAML ({error.problem}). "
            "Indent with spaces, and put quotes around text that has a colon or starts with *."
        ) from error
    except yaml.YAMLError as error:
        raise Refusal(f"{name} holds characters that YAML does not allow.") from error

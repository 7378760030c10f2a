"""Fails if today's OpenAPI document would break a client that was written for a release.

Each release's document is in Tests/Fixtures/promised. Additions are not breaks.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

# Any object in an OpenAPI document.
Node = dict[str, Any]

# Two values of these schema keywords cannot be ranked as wider and narrower, so any change counts as a break.
UNRANKED_KEYWORDS = ("pattern", "format", "const", "oneOf", "anyOf", "allOf")

# An operation with no `security` needs no credentials, which OpenAPI also writes as one empty requirement.
NO_CREDENTIALS: list[Node] = [{}]


class Direction(Enum):
    """Which way a value travels. A request's schema may only widen, and a response's may only narrow."""

    REQUEST = auto()
    RESPONSE = auto()


def resolve(document: Node, node: Node) -> Node:
    """Follows `$ref` links until it reaches the object itself."""
    while "$ref" in node:
        path = node["$ref"].removeprefix("#/").split("/")
        node = document
        for name in path:
            node = node[name]
    return node


def allowed_values(keyword_value: Any) -> set[Any]:
    """The members of a `type` or an `enum`, either of which may be one value or a list."""
    values = set(keyword_value) if isinstance(keyword_value, list) else {keyword_value}
    if "number" in values:
        values.add("integer")
    return values


def parameters_schema(document: Node, operation: Node) -> Node:
    """An operation's parameters as one object schema, so that they can be compared as a request body is."""
    properties = {}
    required = []
    for reference in operation.get("parameters", []):
        parameter = resolve(document, reference)
        properties[f"{parameter['in']}.{parameter['name']}"] = parameter["schema"]
        if parameter.get("required"):
            required.append(parameter["name"])
    if operation.get("requestBody", {}).get("required"):
        required.append("a body")
    return {"properties": properties, "required": required}


def containment_breaks(narrow: Node, wide: Node, location: str) -> Iterator[str]:
    """The ways in which a value that fits the `narrow` schema might not fit the `wide` one."""
    # The document tells clients that later releases may add error codes.
    keywords = ["type"] if location.endswith(".error.code") else ["type", "enum"]
    for keyword in keywords:
        if keyword not in wide:
            continue
        if keyword not in narrow or not allowed_values(narrow[keyword]) <= allowed_values(wide[keyword]):
            yield f"{location}: its {keyword} changed"

    if not set(wide.get("required", [])) <= set(narrow.get("required", [])):
        yield f"{location}: what is required changed"

    for keyword in UNRANKED_KEYWORDS:
        if keyword in wide and narrow.get(keyword) != wide[keyword]:
            yield f"{location}: its {keyword} changed"


def tighter_bounds(old: Node, new: Node, location: str) -> Iterator[str]:
    """The bounds, such as `maxLength` and `minimum`, that would refuse a request which the old schema allowed."""
    for keyword, bound in new.items():
        if "max" in keyword.lower():
            is_tighter = keyword not in old or bound < old[keyword]
        elif "min" in keyword.lower():
            is_tighter = keyword not in old or bound > old[keyword]
        else:
            continue
        if is_tighter:
            yield f"{location}: its {keyword} is tighter"


@dataclass
class Comparison:
    """A release's document and today's. Each method yields a sentence for each break that it finds."""

    old_document: Node
    new_document: Node

    def breaks(self) -> Iterator[str]:
        for path, operations in self.old_document["paths"].items():
            for method, old in operations.items():
                location = f"{method.upper()} {path}"
                new = self.new_document["paths"].get(path, {}).get(method)
                if new is None:
                    yield f"{location} is gone"
                else:
                    yield from self.operation_breaks(old, new, location)

    def operation_breaks(self, old: Node, new: Node, location: str) -> Iterator[str]:
        accepted_credentials = new.get("security", NO_CREDENTIALS)
        if any(credentials not in accepted_credentials for credentials in old.get("security", NO_CREDENTIALS)):
            yield f"{location}: it needs other credentials"

        old_parameters = parameters_schema(self.old_document, old)
        new_parameters = parameters_schema(self.new_document, new)
        yield from self.schema_breaks(old_parameters, new_parameters, f"{location} parameters", Direction.REQUEST)

        old_body = old.get("requestBody", {})
        new_body = new.get("requestBody", {})
        yield from self.content_breaks(old_body, new_body, f"{location} body", Direction.REQUEST)

        for status, old_response in old["responses"].items():
            new_response = new["responses"].get(status)
            if new_response is None:
                yield f"{location}: {status} is gone"
            else:
                yield from self.content_breaks(old_response, new_response, f"{location} {status}", Direction.RESPONSE)

    def content_breaks(self, old: Node, new: Node, location: str, direction: Direction) -> Iterator[str]:
        """Compares two request bodies, or two responses, in each media type that the old one had."""
        old_content = resolve(self.old_document, old).get("content", {})
        new_content = resolve(self.new_document, new).get("content", {})
        for media_type, old_body in old_content.items():
            if media_type in new_content:
                new_schema = new_content[media_type]["schema"]
                yield from self.schema_breaks(old_body["schema"], new_schema, location, direction)
            else:
                yield f"{location}: {media_type} is gone"

    def schema_breaks(self, old: Node, new: Node, location: str, direction: Direction) -> Iterator[str]:
        """What an old client sends must still be accepted, and what it receives must be what it was told to expect."""
        old = resolve(self.old_document, old)
        new = resolve(self.new_document, new)

        if direction is Direction.REQUEST:
            if old in new.get("anyOf", []):
                return
            yield from containment_breaks(narrow=old, wide=new, location=location)
            yield from tighter_bounds(old, new, location)
        else:
            yield from containment_breaks(narrow=new, wide=old, location=location)

        new_properties = new.get("properties", {})
        for name, old_property in old.get("properties", {}).items():
            if name in new_properties:
                yield from self.schema_breaks(old_property, new_properties[name], f"{location}.{name}", direction)
            else:
                yield f"{location}.{name} is gone"

        if "items" in old:
            yield from self.schema_breaks(old["items"], new.get("items", {}), f"{location}[]", direction)


def main() -> None:
    today = json.loads((ROOT / "docs/openapi.json").read_text())
    released_files = sorted(ROOT.glob("Tests/Fixtures/promised/*/openapi.json"))
    if not released_files:
        sys.exit("compatibility: Tests/Fixtures/promised has no release's openapi.json")

    messages = []
    for file in released_files:
        release = file.parent.name
        comparison = Comparison(old_document=json.loads(file.read_text()), new_document=today)
        messages += [f"A client of {release} would break. {message}" for message in comparison.breaks()]
    if messages:
        sys.exit("\n".join(messages))
    print("compatibility: the routes still serve the clients of every release")


if __name__ == "__main__":
    main()

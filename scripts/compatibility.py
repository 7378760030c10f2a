"""Fails if the public Swift API or the OpenAPI document breaks a program that was written for a release.

What has been promised is in Tests/Fixtures/promised. An addition is promised with --record, which refuses a break.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROMISED = ROOT / "Tests/Fixtures/promised"
MODULES = "Geo Model Storage Engine Kit Testing Motion Journal Guess Contacts".split()


def output(*words: str) -> str:
    return subprocess.check_output(words, text=True, cwd=ROOT).strip()


def swift_api() -> set[str]:
    """One line a declaration or conformance. A case or a requirement is in its type's line, since adding one breaks."""
    target = json.loads(output("swift", "-print-target-info"))["target"]["triple"]
    products = output("swift", "build", "--show-bin-path")
    symbols: dict[str, Any] = {}
    relations = []
    with tempfile.TemporaryDirectory() as folder:
        for module in MODULES:
            output(
                *("swift", "symbolgraph-extract", "-module-name", "Hereabouts" + module, "-target", target),
                *("-I", f"{products}/Modules", "-I", f"{products}/HereaboutsGazetteer.build", "-output-dir", folder),
                *("-I", f"{products}/CICU.build", "-skip-synthesized-members"),
            )
        for file in Path(folder).iterdir():
            graph = json.loads(file.read_text())
            symbols |= {each["identifier"]["precise"]: each for each in graph["symbols"]}
            relations += [each for each in graph["relationships"] if each["source"] in symbols]

    def path(key: str) -> str:
        return ".".join(symbols[key]["pathComponents"])

    lines = {key: f"{path(key)}: {declaration(symbol)}" for key, symbol in symbols.items()}
    defaulted = {each["target"] for each in relations if each["kind"] == "defaultImplementationOf"}
    closing = [
        each
        for each in relations
        if (each["kind"], symbols[each["source"]]["kind"]["identifier"]) == ("memberOf", "swift.enum.case")
        or (each["kind"] == "requirementOf" and each["source"] not in defaulted)
    ]
    for source, owner in sorted({(each["source"], each["target"]) for each in closing}, key=lambda pair: path(pair[0])):
        lines[owner] += " | " + declaration(symbols[source])
        del lines[source]
    return set(lines.values()) | {
        f"{path(each['source'])}: is {each.get('targetFallback', '').split('.')[-1] or path(each['target'])}"
        for each in relations
        if each["kind"] == "conformsTo" and each.get("targetFallback", "").split(".")[-1] not in IMPLIED
    }


# These come with others, or with the compiler's version.
IMPLIED = {"SendableMetatype", "Copyable", "Escapable", "BitwiseCopyable"}


def declaration(symbol: Any) -> str:
    return "".join(each["spelling"] for each in symbol["declarationFragments"])


def route_breaks(old: Any, new: Any) -> Iterator[str]:
    def resolved(document: Any, node: Any) -> Any:
        while "$ref" in node:
            names, node = node["$ref"].split("/")[1:], document
            for name in names:
                node = node[name]
        return node

    def schema(was: Any, now: Any, at: str, is_sent: bool) -> Iterator[str]:
        """What a client sends must still be taken, and what it gets must be what it was told of."""
        was, now = resolved(old, was), resolved(new, now)
        if is_sent and was in now.get("anyOf", []):
            return
        narrow, wide = (was, now) if is_sent else (now, was)
        for key in ("type", "enum"):
            # The document says that later releases may add error codes.
            if key == "enum" and at.endswith(".error.code"):
                continue
            if key in wide and not members(narrow.get(key, "anything")) <= members(wide[key]):
                yield f"{at}: its {key} changed"
        if not set(wide.get("required", [])) <= set(narrow.get("required", [])):
            yield f"{at}: what is required changed"
        for key, value in wide.items():
            if key in ("pattern", "format", "const", "oneOf", "anyOf", "allOf") and narrow.get(key) != value:
                yield f"{at}: its {key} changed"
            sign = 1 if "max" in key.lower() else -1 if "min" in key.lower() else 0
            if is_sent and sign and (key not in narrow or sign * narrow[key] > sign * value):
                yield f"{at}: its {key} is tighter"
        for name, part in was.get("properties", {}).items():
            if name in now.get("properties", {}):
                yield from schema(part, now["properties"][name], f"{at}.{name}", is_sent)
            else:
                yield f"{at}.{name} is gone"
        if "items" in was:
            yield from schema(was["items"], now.get("items", {}), at + "[]", is_sent)

    def content(was: Any, now: Any, at: str, is_sent: bool) -> Iterator[str]:
        kinds = resolved(new, now).get("content", {})
        for kind, body in resolved(old, was).get("content", {}).items():
            if kind in kinds:
                yield from schema(body["schema"], kinds[kind]["schema"], at, is_sent)
            else:
                yield f"{at}: {kind} is gone"

    def parameters(document: Any, operation: Any) -> Any:
        named = {(each := resolved(document, one))["name"]: each for one in operation.get("parameters", [])}
        needed = [name for name, each in named.items() if each.get("required")]
        needed += ["a body"] * operation.get("requestBody", {}).get("required", False)
        return {
            "properties": {f"{each['in']}.{name}": each["schema"] for name, each in named.items()},
            "required": needed,
        }

    for path, methods in old["paths"].items():
        for method, was in methods.items():
            at, now = f"{method.upper()} {path}", new["paths"].get(path, {}).get(method)
            if now is None:
                yield f"{at} is gone"
                continue
            if any(way not in now.get("security", [{}]) for way in was.get("security", [{}])):
                yield f"{at}: it needs other credentials"
            yield from schema(parameters(old, was), parameters(new, now), f"{at} parameters", True)
            yield from content(was.get("requestBody", {}), now.get("requestBody", {}), f"{at} body", True)
            for status, answer in was["responses"].items():
                if status in now["responses"]:
                    yield from content(answer, now["responses"][status], f"{at} {status}", False)
                else:
                    yield f"{at}: {status} is gone"


def members(value: Any) -> set[Any]:
    found = set(value) if isinstance(value, list) else {value}
    return found | {"integer"} if "number" in found else found


def main(is_recording: bool) -> list[str]:
    api, routes = swift_api(), json.loads((ROOT / "docs/openapi.json").read_text())
    old_api = set((PROMISED / "swift.txt").read_text().splitlines())
    old_routes = json.loads((PROMISED / "openapi.json").read_text())
    breaks = [f"Changed or gone: {line}" for line in sorted(old_api - api)] + list(route_breaks(old_routes, routes))
    if breaks or (api, routes) == (old_api, old_routes):
        return breaks
    if not is_recording:
        added = [f"New: {line}" for line in sorted(api - old_api)]
        return [*added, "The API has grown. If that is to be kept for good, run: make compatibility RECORD=1"]
    (PROMISED / "swift.txt").write_text("".join(line + "\n" for line in sorted(api)))
    (PROMISED / "openapi.json").write_text(json.dumps(routes, sort_keys=True) + "\n")
    return []


if __name__ == "__main__":
    if faults := main("--record" in sys.argv):
        sys.exit("\n".join(faults))
    print("compatibility: the Swift API and the routes keep every promise")

"""The options of the `fgh graph` command, to and from the keywords of `read_graph`."""

import re
import shlex
from typing import Any

# The switch that a keyword stands for when it is false.
OPPOSITES = {"header": "no-header", "directed": "undirected", "undirected": "directed"}
SWITCH = re.compile(r"(?<= )--(header|no-header|directed|undirected|unweighted|round)\b")
# A value is a plain word, or is quoted for a shell. The sentence's own comma may follow.
WITH_VALUE = re.compile(r"(?<= )--([a-z-]+) ((?:'[^']*'|\\')+|[\w,.=-]*\w)")


def from_keywords(keywords: dict[str, Any]) -> list[tuple[str, str]]:
    """Returns each option's name and value, which is empty for a switch."""
    options = []
    for keyword, value in keywords.items():
        name = keyword.replace("_", "-")
        if value is True:
            options.append((name, ""))
        elif value is False:
            options += [(OPPOSITES[name], "")] if name in OPPOSITES else []
        elif name == "ends" and isinstance(value, (list, tuple)):
            options.append((name, ",".join(map(str, value))))
        elif isinstance(value, list):
            options += [(name, str(one)) for one in value]
        elif value is not None:
            options.append((name, str(value)))
    return options


def with_keywords(message: str) -> str:
    """Rewrites the options that a refusal suggests."""

    def switch(match: re.Match[str]) -> str:
        return "header=False" if match[1] == "no-header" else f"{match[1]}=True"

    def with_value(match: re.Match[str]) -> str:
        return f"{match[1].replace('-', '_')}={shlex.split(match[2])[0]!r}"

    return WITH_VALUE.sub(with_value, SWITCH.sub(switch, message))

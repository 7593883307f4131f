"""Prints every route of Label Studio with the overlay, as JSON. It runs in the server's environment."""

import json
import sys
from pathlib import Path

import label_studio

sys.path.insert(0, str(Path(label_studio.__file__).parent))

import django
from django.urls import get_resolver
from django.utils.regex_helper import normalize

ABSENT = "999999"


def routes(patterns, before=""):
    for pattern in patterns:
        expression = before + pattern.pattern.regex.pattern.lstrip("^")
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, expression)
            continue
        template, names = normalize(expression)[0]
        view = getattr(pattern.callback, "cls", None)
        handled = [method for method in ("get", "post", "put", "patch", "delete") if hasattr(view, method)]
        methods = getattr(pattern.callback, "actions", None) or handled or ["get", "post"]
        if "format" not in names:  # the same views again, under a suffix
            yield from ((one.upper(), "/" + template % dict.fromkeys(names, ABSENT)) for one in methods)


if __name__ == "__main__":
    django.setup()
    print(json.dumps(sorted(set(routes(get_resolver().url_patterns)))))

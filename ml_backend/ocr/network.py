"""The stock network: the recognition model inside rapidocr's wheel, cut in two and quantised to 8 bits.

Its first part, the trunk, turns a line's image into features that suit any script. The rest names the letters
that it was trained on. rapidocr's own code is never imported: it logs, and downloads models that it misses.
"""

import threading
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from converters.scans.stock_models import RECOGNISER, stock_model
from ml_backend.ocr import runtime
from ml_backend.ocr.boxes import Array

HEIGHT = 48
"""Pixels of the input."""
CHANNELS, ROWS = 192, 6
"""Of each of the `Features`."""
FRAME = 4
"""Pixels of the input's width for each column of features."""
STEP = 8
"""Pixels of the input's width for each row of `Chances`. The width is a multiple of this."""
FRAMES_A_STEP = STEP // FRAME
MAX_WIDTH = 4000
"""Pixels. The model's output is 9 kB for each."""

_EARLY, _FEATURES, _LOGITS = "Add.51", "p2o.pd_op.add.51.0", "p2o.pd_op.add.79.0"
"""A tensor halfway through the trunk, and those at which the trunk and the rest end."""
_TURNED = "{}/turned"
"""The name of a tensor with its channels last."""
_LATE = _TURNED.format(_FEATURES)
_NEGLIGIBLE = 9.0
"""A class whose logit is this far below the best has a chance of about 1 in 10,000."""
_LEAST_LOGIT = -30.0
"""Far lower ones would give subnormal floats, which are slow."""
_MIXER = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
"""Two 1x1 convolutions with a GELU between them. Most of the time goes to these."""

_LOADING = threading.Lock()


class Features(NamedTuple):
    """What the trunk sees of a line. Each is rows by frames by channels."""

    early: Array
    """It still shows small marks, which the stock model has learned to pass over."""
    late: Array


class Chances(NamedTuple):
    """The stock model's reading of a line."""

    classes: list[str]
    """Those that are likely somewhere on the line. The first is none, and the last a space."""
    values: Array
    """Steps by classes."""


class Network:
    """One copy serves every thread. A call stays on its own thread, as pages are read side by side."""

    def __init__(self, path: Path) -> None:
        import onnx

        model = onnx.load(path)
        letters = next(each.value for each in model.metadata_props if each.key == "character")
        self.classes = ["", *letters.splitlines(), " "]
        graph = _Graph(model)
        self._trunk = graph.session(runtime.Input("x", (1, 1, HEIGHT, None)), [_TURNED.format(_EARLY), _LATE])
        self._rest = graph.session(runtime.Input(_LATE, (1, ROWS, None, CHANNELS)), [_LOGITS])

    def features(self, dark: Array) -> Features:
        """For an image `HEIGHT` high in which paper is 0."""
        light = 1 - dark.astype(np.float32) * (2 / max(int(dark.max()), 1))
        return Features(*(batch[0] for batch in self._trunk.run(None, {"x": light[None, None]})))

    def chances(self, features: Features) -> Chances:
        logits = self._rest.run(None, {_LATE: features.late[None]})[0][0]
        best = logits.max(axis=1, keepdims=True)
        likely = (logits > best - _NEGLIGIBLE).any(axis=0)
        likely[[0, 1, -1]] = True  # At least one letter, even on a blank line.
        odds = np.exp(np.maximum(logits[:, likely] - best, _LEAST_LOGIT))
        classes = [self.classes[index] for index in np.flatnonzero(likely).tolist()]
        return Chances(classes, odds / odds.sum(axis=1, keepdims=True))


@cache
def network() -> Network:
    """Threads that come while it is being loaded wait for that one copy."""
    with _LOADING:
        return _load(model_path())


def model_path() -> Path:
    return stock_model(RECOGNISER)


_load = cache(Network)


class _Graph:
    """The model's nodes, with its large products in 8 bits.

    onnxruntime's own quantiser turns convolutions into ConvInteger, which is slower than floats.
    """

    def __init__(self, model: Any) -> None:
        from onnx import numpy_helper

        self._opsets = list(model.opset_import)
        self._weights = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
        self._nodes: list[Any] = []
        nodes = _without_identities(model.graph.node)
        colours = nodes[0].input[1]  # A grey image has three alike.
        self._weights[colours] = self._weights[colours].sum(axis=1, keepdims=True)
        at = 0
        while at < len(nodes):
            if [node.op_type for node in nodes[at : at + len(_MIXER)]] == _MIXER:
                length = len(_MIXER) + (nodes[at + len(_MIXER)].op_type == "Add")
                self._add_mixer(nodes[at : at + length])
                at += length
            elif nodes[at + 1].output[0] == _LOGITS:
                self._add_product(nodes[at].input[0], nodes[at], nodes[at + 1], _LOGITS)
                break
            else:
                self._nodes.append(nodes[at])
                at += 1

    def session(self, start: runtime.Input, ends: Sequence[str]) -> Any:
        """Runs the nodes from one tensor to the last of some others."""
        places = {node.output[0]: place for place, node in enumerate(self._nodes, 1)}
        nodes = self._nodes[places.get(start.name, 0) : places[ends[-1]]]
        return runtime.session(nodes, self._weights, start, ends, self._opsets)

    def _add_mixer(self, nodes: Sequence[Any]) -> None:
        """A node beyond `_MIXER` adds the input to the output."""
        source, result = nodes[0].input[0], nodes[-1].output[0]
        turned, wide, active, narrow = (f"{result}/{step}" for step in range(4))
        product, bias, *residual = nodes[len(_MIXER) - 2 :]
        mixed = _TURNED.format(result)
        self._add("Transpose", [source], turned, perm=[0, 2, 3, 1])
        self._add_product(turned, nodes[0], nodes[1], wide)
        self._add("Gelu", [wide], active, domain=runtime.DOMAIN)
        self._add_product(active, product, bias, narrow if residual else mixed)
        if residual:
            self._add("Add", [turned, narrow], mixed)
        self._add("Transpose", [mixed], result, perm=[0, 3, 1, 2])

    def _add_product(self, source: str, product: Any, bias: Any, result: str) -> None:
        """Stands for a matrix product or a 1x1 convolution, and the addition after it."""
        matrix = self._weights[product.input[1]]
        matrix = matrix[:, :, 0, 0].T if product.op_type == "Conv" else matrix
        node, weights = runtime.product(source, matrix, self._weights[bias.input[1]].ravel(), result)
        self._nodes.append(node)
        self._weights |= weights

    def _add(self, kind: str, inputs: list[str], result: str, **attributes: Any) -> None:
        from onnx import helper

        self._nodes.append(helper.make_node(kind, inputs, [result], **attributes))


def _without_identities(nodes: Iterable[Any]) -> list[Any]:
    """The exporter named its tensors with Identity nodes. The names that we use move to the node before."""
    kept: list[Any] = []
    renamed: dict[str, str] = {}
    for node in nodes:
        node.input[:] = [renamed.get(name, name) for name in node.input]
        if node.op_type != "Identity":
            kept.append(node)
        elif node.output[0] in (_FEATURES, _LOGITS):
            renamed[node.input[0]] = kept[-1].output[0] = node.output[0]
        else:
            renamed[node.output[0]] = node.input[0]
    return kept

"""Runs graphs with onnxruntime, and their matrix products in 8 bits."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from converters.scans.stock_models import open_session
from ml_backend.ocr.boxes import Array

DOMAIN = "com.microsoft"
"""Of onnxruntime's own operators."""
_LARGEST_WEIGHT = 63
"""Seven bits, since processors without VNNI overflow on eight."""


class Input(NamedTuple):
    """The tensor with which a graph starts."""

    name: str
    shape: Sequence[int | None] | None = None
    """None stands for a size that varies. onnxruntime picks quicker kernels where it knows the channels."""


class QuickMatrix:
    """Stands for a matrix on the right of `@`, and multiplies in 8 bits."""

    __array_ufunc__ = None  # numpy then leaves `@` to this class.

    def __init__(self, matrix: Array) -> None:
        from onnx import helper

        node, weights = product("x", matrix, np.zeros(matrix.shape[1], np.float32), "y")
        self._session = session([node], weights, Input("x"), ["y"], [helper.make_opsetid("", 17)])

    def __rmatmul__(self, rows: Array) -> Array:
        return np.asarray(self._session.run(None, {"x": rows})[0])


def product(source: str, matrix: Array, bias: Array, result: str) -> tuple[Any, dict[str, Array]]:
    """The node for `source @ matrix + bias`, and its weights."""
    from onnx import helper

    scales = np.abs(matrix).max(axis=0).clip(1e-10) / _LARGEST_WEIGHT
    weights = {
        f"{result}/matrix": np.round(matrix / scales).astype(np.int8),
        f"{result}/scales": scales,
        f"{result}/bias": bias,
    }
    inputs = [source, f"{result}/matrix", f"{result}/scales", "", f"{result}/bias"]
    return helper.make_node("DynamicQuantizeMatMul", inputs, [result], domain=DOMAIN), weights


def session(
    nodes: Sequence[Any],
    weights: Mapping[str, Array],
    start: Input,
    ends: Sequence[str],
    opsets: Sequence[Any],
) -> Any:
    """Runs the nodes on the caller's thread, from one tensor to some others."""
    from onnx import TensorProto, helper, numpy_helper

    used = {name for node in nodes for name in node.input}
    constants = [numpy_helper.from_array(weights[name], name) for name in used & weights.keys()]
    first = helper.make_tensor_value_info(start.name, TensorProto.FLOAT, start.shape)
    last = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ends]
    model = helper.make_model(
        helper.make_graph(nodes, start.name, [first], last, constants),
        opset_imports=[*opsets, helper.make_opsetid(DOMAIN, 1)],
        ir_version=10,
    )
    return open_session(model.SerializeToString(), keeps_plans=False)  # Lines come in every width.

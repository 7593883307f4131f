"""The models inside rapidocr's wheel, and how onnxruntime runs a model."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dictionary.errors import HeadwordError

RECOGNISER = "PP-OCRv6_rec_small.onnx"
CLASSIFIER = "ch_ppocr_mobile_v2.0_cls_mobile.onnx"
"""It tells upright lines from upside-down ones in a millisecond, but errs on scripts that it never saw."""


def stock_model(name: str) -> Path:
    """The file of one of rapidocr's models."""
    spec = find_spec("rapidocr")
    if spec and spec.origin and (path := Path(spec.origin).parent / "models" / name).is_file():
        return path
    raise HeadwordError(
        f"The rapidocr package lacks {name}, a model of the local engine. "
        "Install it again: pip install --force-reinstall --no-deps rapidocr==3.10.0"
    )


def open_session(model: str | bytes, *, keeps_memory: bool = True, keeps_plans: bool = True) -> Any:
    """A session that runs a model's file or bytes on the caller's thread, with no telemetry.

    Between runs it may keep the memory of its largest one, and a plan for each shape of input.
    """
    import onnxruntime  # type: ignore[import-untyped, unused-ignore]

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_cpu_mem_arena, options.enable_mem_pattern = keeps_memory, keeps_plans
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

"""The tensors of other libraries, as NumPy arrays over the same memory.

NumPy's own `from_dlpack` gives an array that cannot be written, and has no bfloat.
"""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

HOST_DEVICES = (1, 3, 11)  # The processor's memory, and what CUDA and ROCm have pinned of it.
KINDS = {0: "i", 1: "u", 2: "f", 4: "u", 5: "c", 6: "b"}  # By DLPack's code. 4 is bfloat.


class _Tensor(ctypes.Structure):
    _fields_ = [("data", ctypes.c_size_t), ("device", ctypes.c_int32 * 2),
                ("dimensions", ctypes.c_int32), ("code", ctypes.c_uint8), ("bits", ctypes.c_uint8),
                ("lanes", ctypes.c_uint16), ("shape", ctypes.POINTER(ctypes.c_int64)),
                ("strides", ctypes.POINTER(ctypes.c_int64)), ("byte_offset", ctypes.c_uint64)]


_open_capsule = ctypes.PYFUNCTYPE(ctypes.POINTER(_Tensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi))


class _Borrowed:
    """Becomes the array's base. The tensor lives for as long as its capsule does."""

    def __init__(self, capsule: object, name: str) -> None:
        self._capsule = capsule
        tensor = _open_capsule(capsule, b"dltensor").contents
        if tensor.code not in KINDS or tensor.lanes != 1 or tensor.bits % 8:
            raise TypeError(f"the tensor for '{name}' has a type that Metal lacks")
        size = tensor.bits // 8
        strides = tensor.strides[:tensor.dimensions] if tensor.strides else None
        self.__array_interface__ = {
            "version": 3, "typestr": f"<{KINDS[tensor.code]}{size}",
            "data": (tensor.data + tensor.byte_offset, False),
            "shape": tuple(tensor.shape[:tensor.dimensions]),
            "strides": tuple(size * stride for stride in strides) if strides else None}


def as_array(value: Any, name: str) -> NDArray[Any] | None:
    """None for a value that is neither an array nor a tensor."""
    if isinstance(value, np.ndarray):
        return value
    if not hasattr(value, "__dlpack__"):
        return None
    if value.__dlpack_device__()[0] not in HOST_DEVICES:
        raise TypeError(f"the tensor for '{name}' is on a GPU; move it to the CPU")
    return np.asarray(_Borrowed(value.__dlpack__(), name))

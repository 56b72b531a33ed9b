"""The parts of the C API that this package calls, as in include/pewter.

A name here is the C name without its prefix, which is how a test compares each with the headers.
"""

import ctypes
import os
import weakref
from ctypes import (CFUNCTYPE, POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_size_t,
                    c_uint32, c_uint64, c_void_p)
from pathlib import Path
from typing import Any

STATUS_UNSUPPORTED = 2
STATUS_TIMEOUT = 6
DEVICE_KIND_CPU = 0
SCALAR_TYPE_BFLOAT = 11
TYPE_KIND_SCALAR, TYPE_KIND_VECTOR, TYPE_KIND_MATRIX = range(1, 4)
TYPE_KIND_ENUM, TYPE_KIND_ARRAY, TYPE_KIND_STRUCT = range(4, 7)
BINDING_TYPE_BUFFER, BINDING_TYPE_THREADGROUP_MEMORY = range(2)
BINDING_TYPE_TEXTURE, BINDING_TYPE_SAMPLER = range(2, 4)
BINDING_ACCESS_READ_ONLY = 0
ENUM_PIXEL_FORMAT = 0
TEXTURE_USAGE_UNKNOWN = 1 << 5
SHADER_TEXTURE_2D = 2
JOB_MESSAGE_ERROR, JOB_MESSAGE_WARNING, JOB_MESSAGE_NOTE, JOB_MESSAGE_OUTPUT = range(4)


def _fields(*groups: tuple[Any, str]) -> list[tuple[str, Any]]:
    """Spell members as C does: a type, then the names that have it."""
    return [(name, kind) for kind, names in groups for name in names.split()]


class Error(Structure):
    _fields_ = _fields((c_uint32, "status"), (c_char_p, "rule"), (c_char * 2048, "message"))


class Size(Structure):
    _fields_ = _fields((c_uint32, "width height depth"))


class Origin(Structure):
    _fields_ = _fields((c_uint32, "x y z"))


class DeviceDescriptor(Structure):
    _fields_ = _fields((c_uint32, "kind index thread_count"),
                       (c_bool, "shader_validation allows_any_simd_width"),
                       (c_double, "timeout_seconds"), (c_bool, "traces"),
                       (Origin, "trace_position"), (c_bool, "relaxes_debug_rules"),
                       (c_void_p, "warning_handler warning_context"))


class DeviceInfo(Structure):
    _fields_ = _fields((c_uint32, "kind index"), (c_char * 256, "name driver"),
                       (c_uint32, "features counters simd_width thread_count"),
                       (c_uint64, "max_buffer_length recommended_max_working_set_size"),
                       (c_bool, "has_unified_memory"),
                       (c_uint32, "capabilities read_write_texture_tier argument_buffers_tier"),
                       (c_uint32, "linear_texture_alignment"))


class Diagnostic(Structure):
    _fields_ = _fields((c_uint32, "severity"), (c_char_p, "file"), (c_uint32, "line column"),
                       (c_char_p, "message text"))


DiagnosticHandler = CFUNCTYPE(None, POINTER(Diagnostic), c_void_p)


class Source(Structure):
    _fields_ = _fields((c_char_p, "path text"), (c_size_t, "length"))


class CompileOptions(Structure):
    _fields_ = _fields((POINTER(c_char_p), "include_folders"), (c_size_t, "include_folder_count"),
                       (POINTER(c_char_p), "definitions"), (c_size_t, "definition_count"),
                       (POINTER(c_char_p), "forced_includes"), (c_size_t, "forced_include_count"),
                       (c_uint32, "language_version"), (c_bool, "precise_math"))


class LibraryDescriptor(Structure):
    _fields_ = _fields((c_char_p, "label"), (POINTER(Source), "sources"),
                       (c_size_t, "source_count"), (CompileOptions, "options"),
                       (DiagnosticHandler, "diagnostic_handler"), (c_void_p, "diagnostic_context"),
                       (c_bool, "colors_diagnostics"))


class Type(Structure):
    pass


class StructMember(Structure):
    _fields_ = _fields((c_char_p, "name"), (POINTER(Type), "type"), (c_uint64, "offset"),
                       (c_uint32, "argument_index bit_offset bit_width"))


Type._fields_ = _fields(
    (c_uint32, "kind"), (c_char_p, "name"), (c_uint64, "size"), (c_uint32, "alignment scalar"),
    (POINTER(Type), "element"), (c_uint64, "length stride"),
    (POINTER(POINTER(StructMember)), "members"), (c_uint32, "member_count"),
    (c_void_p, "enumerators"), (c_uint32, "enumerator_count access texture_type"),
    (c_bool, "is_depth_texture holds_resources"))


class Binding(Structure):
    _fields_ = _fields((c_char_p, "name"), (c_uint32, "binding_type index array_length"),
                       (POINTER(Type), "type"), (c_uint32, "access"),
                       (c_bool, "is_reference is_optional"))


class FunctionReflection(Structure):
    _fields_ = _fields((c_char_p, "name"), (c_uint32, "function_type"), (c_char_p, "file"),
                       (c_uint32, "line"), (POINTER(POINTER(Binding)), "bindings"),
                       (c_uint32, "binding_count"), (c_void_p, "inputs"), (c_uint32, "input_count"),
                       (c_void_p, "outputs"), (c_uint32, "output_count"), (c_void_p, "constants"),
                       (c_uint32, "constant_count max_total_threads_per_threadgroup"))


class FunctionConstant(Structure):
    _fields_ = _fields((c_char_p, "name"), (c_uint32, "index"), (POINTER(Type), "type"))


class ConstantValue(Structure):
    _fields_ = _fields((c_char_p, "name"), (c_uint32, "index scalar length"), (c_char_p, "value"))


class FunctionDescriptor(Structure):
    _fields_ = _fields((c_char_p, "name"), (POINTER(ConstantValue), "constants"),
                       (c_size_t, "constant_count"),
                       (c_bool, "leaves_constants_open ignores_unknown_constants"))


class VertexAttribute(Structure):
    _fields_ = _fields((c_uint32, "format offset buffer_index"))


class VertexBufferLayout(Structure):
    _fields_ = _fields((c_uint32, "stride step_function step_rate"))


class VertexDescriptor(Structure):
    _fields_ = _fields((VertexAttribute * 31, "attributes"), (VertexBufferLayout * 31, "layouts"))


class ComputePipelineDescriptor(Structure):
    _fields_ = _fields((c_char_p, "label"), (c_void_p, "compute_function"),
                       (c_uint32, "max_total_threads_per_threadgroup"),
                       (VertexDescriptor, "stage_input_descriptor"))


class BufferDescriptor(Structure):
    _fields_ = _fields((c_char_p, "label"), (c_uint64, "length"), (c_uint32, "storage_mode"),
                       (c_void_p, "bytes bytes_no_copy heap"), (c_uint64, "heap_offset"),
                       (c_void_p, "deallocator deallocator_context"))


class TextureDescriptor(Structure):
    _fields_ = _fields(
        (c_char_p, "label"), (c_uint32, "texture_type pixel_format width height depth"),
        (c_uint32, "mipmap_level_count sample_count array_length storage_mode usage"),
        (c_uint32 * 4, "swizzle"), (c_void_p, "heap"), (c_uint64, "heap_offset"),
        (c_void_p, "buffer"), (c_uint64, "buffer_offset bytes_per_row"))


class TextureRegion(Structure):
    _fields_ = _fields((c_uint32, "level slice"), (Origin, "origin"), (Size, "size"))


class TexelLayout(Structure):
    _fields_ = _fields((c_uint64, "bytes_per_row bytes_per_image"))


class ShaderReport(Structure):
    _fields_ = _fields((c_bool, "is_error"), (c_char_p, "rule message file"),
                       (c_uint32, "line column"), (c_char_p, "function"), (Origin, "position"),
                       (c_uint64, "count"), (c_uint32, "pass"))


JobMessageHandler = CFUNCTYPE(None, c_uint32, c_char_p, c_void_p)


class JobOptions(Structure):
    _fields_ = _fields((c_char_p, "output_folder"), (c_uint32, "repeat_count"),
                       (c_bool, "is_strict updates_expected colors_messages"),
                       (JobMessageHandler, "message_handler"), (c_void_p, "message_context"),
                       (POINTER(c_char_p), "allowed_folders"), (c_size_t, "allowed_folder_count"),
                       (c_void_p, "batch"))


def _open(name: str, signatures: dict[str, list[Any]]) -> Any:
    """Open a library beside this package, or else the system's. A signature's result is first."""
    beside = Path(os.environ.get("PEWTER_LIBRARY_DIR", Path(__file__).parent), name)
    library = ctypes.CDLL(str(beside) if beside.exists() else name)
    for function_name, (result, *arguments) in signatures.items():
        function = getattr(library, function_name)
        function.restype = result
        function.argtypes = arguments
    return library


_P = c_void_p
_TEXEL_TRANSFER = [c_bool, _P, TextureRegion, _P, TexelLayout, _P]
core = _open("libpewter.so.1", {
    "pw_version": [c_char_p],
    "pw_release": [None, _P],
    "pw_enum_value": [c_bool, c_uint32, c_char_p, _P],
    "pw_device_descriptor_set_name": [c_bool, _P, c_char_p],
    "pw_device_create": [_P, _P, _P],
    "pw_device_get_info": [POINTER(DeviceInfo), _P],
    "pw_device_cancel": [None, _P],
    "pw_command_queue_create": [_P, _P, _P],
    "pw_library_create": [_P, _P, _P],
    "pw_library_check": [c_bool, _P, _P],
    "pw_library_function_count": [c_size_t, _P],
    "pw_library_function_name": [c_char_p, _P, c_size_t],
    "pw_library_function_constants": [POINTER(POINTER(FunctionConstant)), _P, _P],
    "pw_function_create_specialized": [_P, _P, _P, _P],
    "pw_function_get_reflection": [POINTER(FunctionReflection), _P],
    "pw_compute_pipeline_create": [_P, _P, _P, _P],
    "pw_compute_pipeline_max_threads": [c_uint32, _P],
    "pw_buffer_create": [_P, _P, _P, _P],
    "pw_buffer_contents": [_P, _P],
    "pw_texture_create": [_P, _P, _P, _P],
    "pw_texture_replace_region": _TEXEL_TRANSFER,
    "pw_texture_get_bytes": _TEXEL_TRANSFER,
    "pw_command_buffer_create": [_P, _P, _P, _P],
    "pw_command_buffer_commit": [c_bool, _P, _P],
    "pw_command_buffer_wait_until_completed": [c_bool, _P, _P],
    "pw_command_buffer_wait": [c_bool, _P, c_double],
    "pw_command_buffer_cancel": [None, _P],
    "pw_command_buffer_report_count": [c_uint32, _P],
    "pw_command_buffer_report": [POINTER(ShaderReport), _P, c_uint32],
    "pw_command_buffer_log": [c_char_p, _P],
    "pw_compute_encoder_begin": [_P, _P, c_char_p],
    "pw_compute_encoder_end_encoding": [None, _P],
    "pw_compute_encoder_set_pipeline": [None, _P, _P],
    "pw_compute_encoder_set_buffer": [None, _P, _P, c_uint64, c_uint32],
    "pw_compute_encoder_set_texture": [None, _P, _P, c_uint32],
    "pw_compute_encoder_set_threadgroup_memory_length": [None, _P, c_uint32, c_uint32],
    "pw_compute_encoder_dispatch_threads": [None, _P, Size, Size],
    "pw_compute_encoder_dispatch_threadgroups": [None, _P, Size, Size],
})
kits = _open("libpewter-kits.so.1", {"pw_job_run": [c_bool, _P, c_char_p, _P, _P]})


class Handle:
    """Owns one of the library's objects, and can be passed wherever C takes it."""

    def __init__(self, pointer: int) -> None:
        self._as_parameter_ = c_void_p(pointer)
        self.release = weakref.finalize(self, core.pw_release, pointer)
        # A daemon thread may still be using it when the interpreter ends.
        self.release.atexit = False


def text(data: bytes | None) -> str:
    return (data or b"").decode(errors="replace")

"""Calling a kernel."""

import ctypes
import warnings
from typing import Any, Sequence

from . import _api, _native, interrupts
from .arguments import Arguments, count
from .device import Device
from .errors import Error, Report, ValidationError, ValidationWarning, call, create, exception_for
from .in_place import Parameter

Size = int | Sequence[int]
# Whether the grid is in threadgroups, the grid, and the size of a threadgroup.
Shape = tuple[bool, _api.Size, _api.Size]


def _size(size: Size) -> _api.Size:
    counts = [count(each) for each in (size if isinstance(size, Sequence) else [size])]
    if not 1 <= len(counts) <= 3:
        raise ValueError(f"a size has 1 to 3 dimensions, not {len(counts)}")
    return _api.Size(*counts) if all(counts) else _api.Size()


def _reports(commands: _native.Handle) -> list[Report]:
    found = (_native.core.pw_command_buffer_report(commands, index).contents
             for index in range(_native.core.pw_command_buffer_report_count(commands)))
    return [Report(each.is_error, _native.text(each.rule), _native.text(each.message),
                   _native.text(each.file), each.line,
                   (each.position.x, each.position.y, each.position.z), each.count)
            for each in found]


class Kernel:
    """Made by `Library.kernel`. `log` has what the latest call printed with os_log."""

    def __init__(self, name: str, function: _native.Handle, device: Device,
                 diagnostic_handler: object) -> None:
        self.name = name
        self.device = device
        self.log = ""
        # The function keeps its reflection and its library alive, and the library calls the handler.
        self._owners = (function, diagnostic_handler)
        descriptor = _api.ComputePipelineDescriptor(name.encode(), function._as_parameter_)
        self._pipeline = create(_native.core.pw_compute_pipeline_create, device.handle,
                                ctypes.byref(descriptor))
        reflection = _native.core.pw_function_get_reflection(function).contents
        bindings = (reflection.bindings[i].contents for i in range(reflection.binding_count))
        self._bindings = {_native.text(binding.name): binding for binding in bindings}
        self._parameters = None
        if device.is_cpu and all(map(Parameter.can_be, self._bindings.values())):
            self._parameters = {name: Parameter(each) for name, each in self._bindings.items()}
        self._latest_shape: tuple[tuple[object, ...], Shape] | None = None

    def _match(self, positional: Sequence[object], named: dict[str, object]) -> dict[str, object]:
        if len(positional) > len(self._bindings):
            raise TypeError(f"{self.name} takes {len(self._bindings)} arguments "
                            f"({', '.join(self._bindings)}), but {len(positional)} are given")
        values = dict(zip(self._bindings, positional))
        for name in named:
            if name in values or name not in self._bindings:
                raise TypeError(f"{self.name} has no argument '{name}' left to give; "
                                f"it takes {', '.join(self._bindings)}")
        return values | named

    def _bind(self, encoder: int, arguments: Arguments, binding: Any, value: object) -> None:
        if binding.array_length > 1 or binding.binding_type == _api.BINDING_TYPE_SAMPLER:
            raise TypeError(f"'{_native.text(binding.name)}' is a sampler or an array of "
                            "resources, which only a job can bind")
        if binding.binding_type == _api.BINDING_TYPE_BUFFER:
            arguments.add_buffer(binding, value)
        elif binding.binding_type == _api.BINDING_TYPE_TEXTURE:
            arguments.add_texture(binding, value)
        else:
            _native.core.pw_compute_encoder_set_threadgroup_memory_length(
                encoder, count(value), binding.index)

    def _find_shape(self, threads: Size | None, threadgroups: Size | None,
                    group: Size | None) -> Shape:
        if threads is not None and threadgroups is None:
            grid = _size(threads)
            total = min(64, _native.core.pw_compute_pipeline_max_threads(self._pipeline))
            width = min(total, 8) if grid.height > 1 else total
            return False, grid, _size((width, total // width) if group is None else group)
        if threads is None and threadgroups is not None and group is not None:
            return True, _size(threadgroups), _size(group)
        raise TypeError("give threads, or else threadgroups and threads_per_threadgroup")

    def _shape(self, *sizes: Size | None) -> Shape:
        """A kernel is mostly called with the same sizes again."""
        key = (*sizes, *map(type, sizes))
        latest = self._latest_shape
        if latest and latest[0][3:] == key[3:] and latest[0] == key:
            return latest[1]
        shape = self._find_shape(*sizes)
        if all(type(size) in (int, tuple, type(None)) for size in sizes):  # These cannot change.
            self._latest_shape = key, shape
        return shape

    def _finish(self, commands: _native.Handle, keep: object) -> list[Report]:
        """Wait for commands that have been committed, and use what is in `keep`."""
        try:
            interrupts.wait(commands)
            call(_native.core.pw_command_buffer_wait_until_completed, commands)
        except Error as error:
            errors = [report for report in _reports(commands) if report.is_error]
            if errors and type(error) is Error:
                raise ValidationError(errors) from None
            raise
        except BaseException:
            # A GPU cannot be stopped without giving it up, and it has only copies of the arrays.
            interrupts.abandon(commands, cancel=self.device.is_cpu, keep=keep)
            raise
        finally:
            self.log = _native.text(_native.core.pw_command_buffer_log(commands))
        return _reports(commands)

    def _call_in_place(self, parameters: dict[str, Parameter], values: dict[str, object],
                       shape: Shape) -> list[Report]:
        described = [parameters[name].describe(value)
                     for name, value in values.items() if value is not None]
        fields = (_api.KernelArgument * len(described))(*[each[0] for each in described])
        kernel_call = _api.KernelCall(self._pipeline._as_parameter_, fields, len(described), *shape,
                                      interrupts.SLICE_SECONDS)
        pointer, error = ctypes.c_void_p(), _api.Error()
        self.log = ""
        try:
            if not _native.core.pw_command_queue_call_kernel(self.device.queue, kernel_call, pointer,
                                                             error):
                raise exception_for(error)
        except BaseException:
            if pointer.value:
                interrupts.abandon(_native.Handle(pointer.value), cancel=True, keep=described)
            raise
        return self._finish(_native.Handle(pointer.value), described) if pointer.value else []

    def _call_with_encoder(self, values: dict[str, object], shape: Shape) -> list[Report]:
        arguments = Arguments(self.device)
        commands = create(_native.core.pw_command_buffer_create, self.device.queue, None)
        encoder = _native.core.pw_compute_encoder_begin(commands, self.name.encode())
        _native.core.pw_compute_encoder_set_pipeline(encoder, self._pipeline)
        for name, value in values.items():
            if value is not None:
                self._bind(encoder, arguments, self._bindings[name], value)
        arguments.bind(encoder)
        counts_threadgroups, grid, group = shape
        (_native.core.pw_compute_encoder_dispatch_threadgroups if counts_threadgroups
         else _native.core.pw_compute_encoder_dispatch_threads)(encoder, grid, group)
        _native.core.pw_compute_encoder_end_encoding(encoder)
        self.log = ""
        try:
            call(_native.core.pw_command_buffer_commit, commands)
        except KeyboardInterrupt:
            interrupts.abandon(commands, cancel=self.device.is_cpu, keep=arguments)
            raise
        reports = self._finish(commands, arguments)
        arguments.read_back()
        return reports

    def __call__(self, /, *positional: object, threads: Size | None = None,
                 threadgroups: Size | None = None, threads_per_threadgroup: Size | None = None,
                 **named: object) -> None:
        """Run the kernel and wait. Arguments go in the order of the source, or by name.

        A buffer takes an array, which the CPU device uses in place; one that is only read also
        takes a number, a sequence, a dict or bytes. A texture2d takes an array of height x width x
        channels, and threadgroup memory its length in bytes.
        """
        values = self._match(positional, named)
        shape = self._shape(threads, threadgroups, threads_per_threadgroup)
        reports = (self._call_with_encoder(values, shape) if self._parameters is None
                   else self._call_in_place(self._parameters, values, shape))
        if reports and self.device.strict:
            raise ValidationError(reports)
        for report in reports:
            warnings.warn(str(report), ValidationWarning, stacklevel=2)

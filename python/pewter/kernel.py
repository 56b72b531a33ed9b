"""Calling a kernel."""

import ctypes
import operator
import warnings
from typing import Any, Sequence

from . import _api, _native, interrupts
from .arguments import Arguments
from .device import Device
from .errors import Error, Report, ValidationError, ValidationWarning, call, create

Size = int | Sequence[int]


def _count(value: Any) -> int:
    count = operator.index(value)
    if not 0 <= count < 1 << 32:
        raise ValueError(f"a size must be from 0 to 2**32 - 1, not {count}")
    return count


def _size(size: Size) -> _api.Size:
    counts = [_count(count) for count in (size if isinstance(size, Sequence) else [size])]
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

    def _match(self, positional: Sequence[object], named: dict[str, object]) -> dict[str, object]:
        if len(positional) > len(self._bindings):
            raise TypeError(f"{self.name} takes {len(self._bindings)} arguments "
                            f"({', '.join(self._bindings)}), but {len(positional)} are given")
        values = dict(zip(self._bindings, positional))
        for name in named:
            if name in values or name not in self._bindings:
                raise TypeError(f"{self.name} has no argument '{name}' left to give; "
                                f"it takes {', '.join(self._bindings)}")
        return {name: value for name, value in (values | named).items() if value is not None}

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
                encoder, _count(value), binding.index)

    def _dispatch(self, encoder: int, threads: Size | None, threadgroups: Size | None,
                  group: Size | None) -> None:
        if threads is not None and threadgroups is None:
            grid = _size(threads)
            total = min(64, _native.core.pw_compute_pipeline_max_threads(self._pipeline))
            width = min(total, 8) if grid.height > 1 else total
            _native.core.pw_compute_encoder_dispatch_threads(
                encoder, grid, _size((width, total // width) if group is None else group))
        elif threads is None and threadgroups is not None and group is not None:
            _native.core.pw_compute_encoder_dispatch_threadgroups(
                encoder, _size(threadgroups), _size(group))
        else:
            raise TypeError("give threads, or else threadgroups and threads_per_threadgroup")

    def _execute(self, commands: _native.Handle, arguments: Arguments) -> list[Report]:
        try:
            call(_native.core.pw_command_buffer_commit, commands)
            interrupts.wait(commands)
            call(_native.core.pw_command_buffer_wait_until_completed, commands)
        except Error as error:
            errors = [report for report in _reports(commands) if report.is_error]
            if errors and type(error) is Error:
                raise ValidationError(errors) from None
            raise
        except BaseException:
            # A GPU cannot be stopped without giving it up, and it has only copies of the arrays.
            interrupts.abandon(commands, cancel=self.device.is_cpu, keep=arguments)
            raise
        finally:
            self.log = _native.text(_native.core.pw_command_buffer_log(commands))
        return _reports(commands)

    def __call__(self, /, *positional: object, threads: Size | None = None,
                 threadgroups: Size | None = None, threads_per_threadgroup: Size | None = None,
                 **named: object) -> None:
        """Run the kernel and wait. Arguments go in the order of the source, or by name.

        A buffer takes an array, which the CPU device uses in place; one that is only read also
        takes a number, a sequence, a dict or bytes. A texture2d takes an array of height x width x
        channels, and threadgroup memory its length in bytes.
        """
        values = self._match(positional, named)
        arguments = Arguments(self.device)
        commands = create(_native.core.pw_command_buffer_create, self.device.queue, None)
        encoder = _native.core.pw_compute_encoder_begin(commands, self.name.encode())
        _native.core.pw_compute_encoder_set_pipeline(encoder, self._pipeline)
        for name, value in values.items():
            self._bind(encoder, arguments, self._bindings[name], value)
        arguments.bind(encoder)
        self._dispatch(encoder, threads, threadgroups, threads_per_threadgroup)
        _native.core.pw_compute_encoder_end_encoding(encoder)
        reports = self._execute(commands, arguments)
        arguments.read_back()
        if reports and self.device.strict:
            raise ValidationError(reports)
        for report in reports:
            warnings.warn(str(report), ValidationWarning, stacklevel=2)

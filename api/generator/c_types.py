"""How Objective-C's types and selectors are spelt in the C that implements them."""

import re

from .model import Class, Description, Method

_QUALIFIERS = re.compile(r"\b(_?_?nullable|_?_?nonnull|_Nullable|_Nonnull|__autoreleasing|__strong|__kindof"
                         r"|__unsafe_unretained|NS_NOESCAPE|oneway|inout|out)\b")
_ENCODINGS = {"void": "v", "BOOL": "B", "bool": "B", "char": "c", "unsigned char": "C", "uint8_t": "C",
              "short": "s", "unsigned short": "S", "unichar": "S", "int": "i", "int32_t": "i",
              "unsigned": "I", "unsigned int": "I", "uint32_t": "I", "long": "q", "long long": "q",
              "NSInteger": "q", "int64_t": "q", "unsigned long": "Q", "unsigned long long": "Q",
              "NSUInteger": "Q", "uint64_t": "Q", "size_t": "Q", "float": "f", "double": "d",
              "CGFloat": "d", "CFTimeInterval": "d", "SEL": ":", "Class": "#", "const char *": "*"}


def plain(objc_type: str) -> str:
    return " ".join(_QUALIFIERS.sub("", objc_type).replace("[]", " *").split())


def resolve(description: Description, objc_type: str) -> str:
    """Look through the description's typedefs."""
    objc_type = plain(objc_type)
    typedef = description.typedefs.get(objc_type)
    if not typedef:
        return objc_type
    return resolve(description, re.sub(rf"^typedef|\b{typedef.name}\b", "", typedef.text))


def is_block(description: Description, objc_type: str) -> bool:
    return "(^" in resolve(description, objc_type) or plain(objc_type) == "dispatch_block_t"


def class_of(description: Description, objc_type: str) -> Class | None:
    match = re.fullmatch(r"id<(\w+)>|(\w+)(?:<.*>)? ?\*", resolve(description, objc_type))
    found = description.classes.get(match[1] or match[2]) if match else None
    return found if match and found and (match[2] or found.kind == "object") else None


def _is_id(description: Description, name: str) -> bool:
    return name in ("id", "instancetype") or name in description.type_parameters


def is_object(description: Description, objc_type: str) -> bool:
    """Whether values of the type are retained and released."""
    resolved = resolve(description, objc_type)
    return (bool(class_of(description, resolved)) or is_block(description, resolved)
            or _is_id(description, re.sub(r"<.*>", "", resolved))
            or resolved in ("dispatch_queue_t", "dispatch_data_t", "dispatch_semaphore_t"))


def c_type(description: Description, objc_type: str) -> str:
    """An object is a pointer to the struct of its class, or to void where that is not known."""
    objc_type = plain(objc_type)
    if "(^" in objc_type:
        return "void *"
    match = re.fullmatch(r"(const )?(\w+)(<.*>)?(.*)", objc_type)
    assert match, objc_type
    const, name, stars = match[1] or "", match[2], match[4]
    if _is_id(description, name):
        known = class_of(description, name + (match[3] or ""))
        return f"{f'struct {known.name}' if known else 'void'} *{const}{stars.strip()}"
    return f"{const}struct {name}{stars}" if name in description.classes else objc_type


def result_type(description: Description, objc_type: str) -> str:
    """Any object is returned as `void *`, so that C needs no cast between a class and its parent."""
    return "void *" if is_object(description, objc_type) else c_type(description, objc_type)


def declare(type_text: str, name: str) -> str:
    return type_text + name if type_text.endswith("*") else f"{type_text} {name}"


def encoding(description: Description, objc_type: str) -> str:
    """The runtime's code for a type. Those of structs and pointers do not say what is inside."""
    resolved = resolve(description, objc_type)
    if is_object(description, resolved):
        return "@?" if is_block(description, resolved) else "@"
    if resolved in description.enums:
        resolved = description.enums[resolved].type
    return _ENCODINGS.get(resolved, "^v" if resolved.endswith("*") else "?")


def function_name(owner: Class, method: Method) -> str:
    words = method.selector.rstrip(":").replace(":", "_")
    # Of `commit` and `commit:`, the second keeps a mark of its colon.
    has_twin = any(isinstance(other, Method) and other.selector + ":" == method.selector
                   for other in owner.members)
    return f"{owner.name}_{'class_' * method.is_class_method}{words}{'_' * has_twin}"


def parameter_list(description: Description, method: Method) -> list[str]:
    return [declare(c_type(description, each.type), each.name) for each in method.parameters]


def receiver(owner: Class, method: Method) -> str:
    return "Class self" if method.is_class_method else f"struct {owner.name} *self"


def method_prototype(description: Description, owner: Class, method: Method) -> str:
    parameters = [receiver(owner, method), *parameter_list(description, method)]
    parameters += ["va_list arguments"] * method.is_variadic
    name = function_name(owner, method)
    return f"{declare(result_type(description, method.result), name)}({', '.join(parameters)})"


def function_prototype(description: Description, function: Method) -> str:
    parameters = parameter_list(description, function) + ["..."] * function.is_variadic
    start = declare(result_type(description, function.result), function.selector)
    return f"{start}({', '.join(parameters) or 'void'})"

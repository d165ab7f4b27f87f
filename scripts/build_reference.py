"""Writes docs/reference.md from the comments in the public protos: python scripts/build_reference.py [OUT]."""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
    ServiceDescriptorProto,
)

ROOT = Path(__file__).parents[1]
PACKAGE = ".taletorium.v1."
PUBLIC = ("tale.proto", "page.proto")
INTRODUCTION = """\
# API reference

`make protos` writes this page from [tale.proto](../protos/taletorium/v1/tale.proto) and
[page.proto](../protos/taletorium/v1/page.proto); edit those. [api.md](api.md) has the credentials, errors and limits,
and [clients.md](clients.md) the quick starts.

In Connect's JSON, a call is `POST /taletorium.v1.TaleService/CALL`, `page_count` is `pageCount`, 64-bit integers are
strings, bytes are base64, and a field at its default is left out.
"""

Comments = Mapping[tuple[int, ...], str]
"""By the path of field numbers and indices that leads to what is commented on."""


def reference() -> str:
    files = [(file, _comments(file)) for file in _public_files()]
    lines = [INTRODUCTION]
    for file, comments in files:
        for index, service in enumerate(file.service):
            lines += _service(service, comments, (file.SERVICE_FIELD_NUMBER, index))
    lines.append("## Messages\n")
    for file, comments in files:
        for index, message in enumerate(file.message_type):
            lines += _message(message, comments, (file.MESSAGE_TYPE_FIELD_NUMBER, index))
    lines.append("## Enums\n")
    for file, comments in files:
        for index, enum in enumerate(file.enum_type):
            lines += _enum(enum, comments, (file.ENUM_TYPE_FIELD_NUMBER, index))
    return "\n".join(lines)


def _public_files() -> list[FileDescriptorProto]:
    names = [f"taletorium/v1/{name}" for name in PUBLIC]
    with TemporaryDirectory() as folder:
        out = Path(folder) / "descriptors"
        options = ["-Iprotos", "--include_source_info", f"--descriptor_set_out={out}"]
        subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *options, *names], cwd=ROOT, check=True)
        return sorted(FileDescriptorSet.FromString(out.read_bytes()).file, key=lambda file: names.index(file.name))


def _comments(file: FileDescriptorProto) -> Comments:
    return {tuple(place.path): " ".join(place.leading_comments.split()) for place in file.source_code_info.location}


def _service(service: ServiceDescriptorProto, comments: Comments, path: tuple[int, int]) -> Iterator[str]:
    rows = [
        [f"`{call.name}`", _link(call.input_type), "stream of " * call.server_streaming + _link(call.output_type)]
        for call in service.method
    ]
    yield f"## {service.name}\n"
    yield from _table(["Call", "Request", "Response"], rows, comments, path)


def _message(message: DescriptorProto, comments: Comments, path: tuple[int, int]) -> Iterator[str]:
    yield f"### {message.name}\n"
    rows = [[f"`{field.name}`", _type(field, message)] for field in message.field]
    yield from _table(["Field", "Type"], rows, comments, path)


def _enum(enum: EnumDescriptorProto, comments: Comments, path: tuple[int, int]) -> Iterator[str]:
    yield f"### {enum.name}\n"
    yield from _table(["Value", "Number"], [[f"`{one.name}`", str(one.number)] for one in enum.value], comments, path)


def _table(heads: list[str], rows: list[list[str]], comments: Comments, path: tuple[int, int]) -> Iterator[str]:
    members = DescriptorProto.FIELD_FIELD_NUMBER  # a service's calls and an enum's values have the same number
    if comments[path]:
        yield comments[path] + "\n"
    if not rows:
        yield "No fields.\n"
        return
    yield f"| {' | '.join(heads)} | Meaning |"
    yield "|---" * (len(heads) + 1) + "|"
    for index, row in enumerate(rows):
        meaning = comments[(*path, members, index)].replace("|", r"\|")
        yield f"| {' | '.join([*row, meaning])} |"
    yield ""


def _type(field: FieldDescriptorProto, message: DescriptorProto) -> str:
    name = _link(field.type_name) if field.type_name else field.Type.Name(field.type).removeprefix("TYPE_").lower()
    if field.proto3_optional:
        return f"optional {name}"
    if field.HasField("oneof_index"):
        return f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`"
    return f"list of {name}" if field.label == field.LABEL_REPEATED else name


def _link(full_name: str) -> str:
    name = full_name.removeprefix(PACKAGE)
    return f"[{name}](#{name.lower()})" if full_name.startswith(PACKAGE) else name.lstrip(".")


if __name__ == "__main__":
    Path(sys.argv[1] if sys.argv[1:] else ROOT / "docs/reference.md").write_text(reference(), encoding="utf-8")

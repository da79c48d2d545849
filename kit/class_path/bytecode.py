"""Lists the strings that a method's code loads, and the calls that it makes with their arguments.

The code is read once from top to bottom. An instruction that is not modelled, such as a jump or a
sum, empties the stack, so the values that were on it become unknown.
"""

import struct
from collections.abc import Iterator

from kit.class_path.constant_pool import ConstantPool, signature, type_name
from kit.class_path.model import Call, Code, Operand

_LDC, _LDC_W, _ALOAD, _ALOAD_0, _ASTORE, _ASTORE_0, _DUP, _IINC = 18, 19, 25, 42, 58, 75, 89, 132
_TABLESWITCH, _LOOKUPSWITCH, _GETSTATIC, _GETFIELD = 170, 171, 178, 180
_VIRTUAL, _SPECIAL, _STATIC, _INTERFACE, _DYNAMIC, _NEW = range(182, 188)
_CHECKCAST, _WIDE = 192, 196
_PUSHES = range(1, 46)

_OPERAND_BYTES = {
    **dict.fromkeys((16, 18, *range(21, 26), *range(54, 59), 169, 188), 1),
    **dict.fromkeys((17, 19, 20, 132, *range(153, 169), *range(178, 185)), 2),
    **dict.fromkeys((187, 189, 192, 193, 198, 199), 2),
    **dict.fromkeys((196, 197), 3),
    **dict.fromkeys((185, 186, 200, 201), 4),
}
_RETURNED_FLAGS = {b"\x03\xac": False, b"\x04\xac": True}
_UNKNOWN = Operand()


def read_code(code: bytes, pool: ConstantPool, arguments: dict[int, Operand]) -> Code:
    """`arguments` has `this` and the method's parameters, by their slots among the variables."""
    strings: list[str] = []
    calls: list[Call] = []
    stack: list[Operand] = []
    variables: dict[int, Operand] = {}

    def pop() -> Operand:
        return stack.pop() if stack else _UNKNOWN

    for opcode, index in _instructions(code):
        if opcode in (_LDC, _LDC_W) and (string := pool.string(index)) is not None:
            strings.append(string)
            stack.append(Operand("java.lang.String", string))
        elif opcode == _ALOAD or _ALOAD_0 <= opcode < _ALOAD_0 + 4:
            slot = index if opcode == _ALOAD else opcode - _ALOAD_0
            stack.append(arguments.get(slot) or variables.get(slot, _UNKNOWN))
        elif opcode in _PUSHES:
            stack.append(_UNKNOWN)
        elif opcode == _ASTORE or _ASTORE_0 <= opcode < _ASTORE_0 + 4:
            variables[index if opcode == _ASTORE else opcode - _ASTORE_0] = pop()
        elif opcode == _DUP:
            stack += [pop()] * 2
        elif opcode in (_GETSTATIC, _GETFIELD):
            start = -1 if opcode == _GETFIELD else len(stack)  # The field replaces its object.
            stack[start:] = [Operand(type_name(pool.member(index)[2]))]
        elif opcode in (_NEW, _CHECKCAST):
            parameter = pop().parameter if opcode == _CHECKCAST else None
            stack.append(Operand(pool.class_name(index), parameter=parameter))
        elif _VIRTUAL <= opcode <= _DYNAMIC:
            owner, name, descriptor = pool.member(index, opcode == _DYNAMIC)
            types, result = signature(descriptor)
            operands = [pop() for _ in types]
            operands.append(_UNKNOWN if opcode in (_STATIC, _DYNAMIC) else pop())
            is_virtual = opcode in (_VIRTUAL, _INTERFACE)
            calls.append(Call(owner, name, types, tuple(operands[::-1]), is_virtual))
            if result != "void":
                stack.append(Operand(result))
        else:
            stack.clear()
    return Code(tuple(strings), tuple(calls), _RETURNED_FLAGS.get(code))


def _instructions(code: bytes) -> Iterator[tuple[int, int]]:
    """Yields each opcode, with the index of the constant or the variable that it names."""
    at = 0
    while at < len(code):
        opcode = code[at]
        at += 1
        size = _OPERAND_BYTES.get(opcode, 0)
        if opcode in (_TABLESWITCH, _LOOKUPSWITCH):
            at += -at % 4
            first, second = struct.unpack(">ii", code[at + 4 : at + 12].ljust(8, b"\0"))
            size = 12 + 4 * (second - first + 1) if opcode == _TABLESWITCH else 8 + 8 * first
        elif opcode == _WIDE and code[at : at + 1] == bytes([_IINC]):
            size = 5
        if size < 0 or at + size > len(code):
            raise ValueError("a method's code ends within an instruction")

        yield opcode, int.from_bytes(code[at : at + min(size, 2)])
        at += size

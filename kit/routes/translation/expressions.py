"""Translates the expressions that Kotlin and Groovy write alike: strings, calls and lambdas."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from kit.routes.translation.declared_names import BLOCK_RESULT, BLOCK_SUBJECT
from kit.routes.translation.java_code import (
    UNKNOWN,
    Code,
    Placed,
    identifier,
    separated,
    string_literal,
    unknown,
)
from kit.routes.translation.strings import TRIMMERS
from kit.routes.translation.tokens import Cursor, Token
from kit.sources.text import COMPUTED

_CONTINUE_LINE = {"&&", "||", "?:", "?", "as"}
_ARITHMETIC = {"+", "-", "*"}
_LOOPS = {"each", "forEach", "eachWithIndex", "forEachIndexed", "onEach", "repeat", "times"}
_LOOPS |= {"collect", "flatMap", "ifPresent", "map", "mapIndexed", "upto", "use"}

# A method of the block's receiver comes before a function of the file that has the same name.
_COMMON_STEPS = {"aggregate", "bean", "enrich", "filter", "from", "log", "marshal", "process"}
_COMMON_STEPS |= {"split", "to", "transform", "unmarshal", "validate"}


class Expressions(Cursor, ABC):
    """An operator that the Java reader doesn't evaluate becomes an unknown value."""

    OPERATORS: frozenset[str]

    SCOPE_FUNCTIONS: ClassVar[dict[str, tuple[bool, bool]]]
    """For methods like `apply`: whether the block's `this` is the object, and it is returned."""

    def __init__(self, text: str, is_kotlin: bool) -> None:
        super().__init__(text, is_kotlin)
        self.aliases: dict[str, str] = {}
        self.variables: set[str] = set()

        self.functions: set[str] = set()
        """The file's own functions, which are not methods of a block's receiver."""

        self.receiver = ""
        """The object that a call at the start of a statement goes to, if it isn't the class."""

        self.hoisted: list[Code] = []
        """The statements that must come before the one being translated."""

        self.statement_start = -1

    @abstractmethod
    def statements(self, returns: bool = False) -> Code:
        """Translates up to and including a `}`. With `returns`, the last value is returned."""

    @abstractmethod
    def type(self) -> Placed:
        """Takes a type, and returns it without its type arguments."""

    @abstractmethod
    def special_primary(self) -> Code | None:
        """Translates an operand that only this language has, if one starts here."""

    @abstractmethod
    def special_suffix(self, chain: list[Code]) -> list[Code] | None:
        """Translates a suffix that only this language has, if one starts here."""

    @abstractmethod
    def argument(self, method: str) -> Code: ...

    @abstractmethod
    def is_parameter_name(self, ahead: int) -> bool:
        """Returns whether a name before a lambda's arrow is a parameter, and not a type."""

    def at_operator(self) -> bool:
        token = self.peek()
        is_operator = token.text in self.OPERATORS and token.kind != "string"
        return is_operator and (self.on_same_line() or token.text in _CONTINUE_LINE)

    def at_lambda(self) -> bool:
        return self.at("{")

    def expression(self, start: Code = "") -> list[Code]:
        """`start` is the beginning of the expression, if that has been translated already."""
        with self.nested():
            operands = [self.suffixes([start]) if start else self._operand()]
            operators = []
            while self.at_operator():
                operator = self.next().text
                self.take("?" if operator == "as" else ">")
                if operator == "as":
                    operands[-1] = ["((", self.type(), ")", operands[-1], ")"]
                    continue

                operators.append(operator)
                if operator.lstrip("!") in ("is", "instanceof"):
                    self.type()
                    continue
                if operator == "?":
                    operands.append(self.expression())
                    self.expect(":")
                operands.append(self._operand())

        if not _ARITHMETIC.issuperset(operators):
            return unknown(*operands)
        rest = list(zip(operators, operands[1:], strict=True))
        return [operands[0], *rest] if rest else operands[0]

    def _operand(self) -> list[Code]:
        signs = []
        while sign := self.take("-", "+", "!", "~", "++", "--"):
            signs.append(Placed(sign.text, sign))
        operand = self.suffixes(self._primary())
        if not signs:
            return operand
        signed: list[Code] = ["(", signs[-1], operand, ")"]
        return signed if len(signs) == 1 else unknown(signed)

    def _primary(self) -> list[Code]:
        if (special := self.special_primary()) is not None:
            return [special]
        if self.at("{"):
            return [self.function_literal(self.receiver)]
        if self.take("("):
            return [["(", self.rest_of_parentheses(), ")"]]

        token = self.peek()
        if token.kind == "string":
            return [self._string()]
        if token.kind == "number":
            number = Placed(self.next().text, token)
            is_integer = re.fullmatch(r"(?:0|[1-9](?:_?[0-9])*+)[lL]?", token.text)
            is_plain = is_integer and not self.at(".")
            return [number if is_plain else unknown(Placed("0", token))]

        starts_statement = self.index == self.statement_start
        name = identifier(self.name())
        if token.text == "this" and self.receiver:
            return [self.receiver]
        if starts_statement and self.at_call() and (receiver := self.receiver_of(name.java)):
            return self.call(receiver, name)
        name = name.renamed(self.aliases.get(name.java, name.java))
        return self.call([], name) if self.at_call() else [name]

    def receiver_of(self, method: str) -> list[Code]:
        """Returns the receiver of a call that names none. Parentheses show that it is a guess."""
        is_own = method in self.functions and method not in _COMMON_STEPS
        is_general = method in ("println", "with", *_LOOPS) or method[0].isupper()
        return [f"({self.receiver})"] if self.receiver and not is_own and not is_general else []

    def rest_of_parentheses(self) -> Code:
        with self.nested(in_brackets=True):
            inner = self.expression()
        self.expect(")")
        return inner

    def suffixes(self, chain: list[Code]) -> list[Code]:
        """Extends a chain. A chain of names has one item for each name and each dot."""
        while True:
            if (special := self.special_suffix(chain)) is not None:
                chain = special
            elif dot := self.take(".", "?.", "*."):
                self.take("@", "&")
                name = identifier(self.next() if self.peek().kind == "string" else self.name())
                chain = [unknown(chain)] if dot.text == "*." else chain
                if self.at_call():
                    chain = self.call(chain, name)
                elif name.token.text == "class":
                    chain = [class_literal(chain)]
                elif name.java != "Companion":
                    chain += [".", name]
            elif not self.on_same_line():
                return chain
            elif self.take("["):
                chain += [".get(", separated([self.expression() for _ in self.until("]")]), ")"]
            elif self.at("("):
                chain = self.call(chain, Placed("invoke", self.peek()))
            elif self.take("::", ".&", ".@"):
                chain = [unknown(chain, identifier(self.name()))]
            elif self.take("++", "--"):
                chain = [unknown([chain, "++"])]
            else:
                return chain

    def at_call(self) -> bool:
        return self.on_same_line() and (self.at("(") or self.at_lambda())

    def call(self, chain: list[Code], name: Placed) -> list[Code]:
        """Translates the arguments of a method, with the lambdas that follow the parentheses."""
        if chain and name.java in self.SCOPE_FUNCTIONS and self.at("{"):
            return self.scope_function(chain, name)

        arguments = self.arguments(name.java)
        while self.at_lambda():
            # Any other function may give its lambda a receiver that has a `from` of its own.
            receiver = self.receiver if name.java in _LOOPS else UNKNOWN
            arguments.append(self.function_literal(receiver))
        return self.invocation(chain, name, arguments)

    def arguments(self, method: str) -> list[Code]:
        return [self.argument(method) for _ in self.until(")")] if self.take("(") else []

    def invocation(self, chain: list[Code], name: Placed, arguments: list[Code]) -> list[Code]:
        chain += ["." if chain else "", name, "(", separated(arguments), ")"]
        return chain

    def scope_function(self, chain: list[Code], name: Placed) -> list[Code]:
        """Turns `a().apply { b() }` into the statements `var x = a(); x.b();` and the value `x`."""
        is_receiver, returns_object = self.SCOPE_FUNCTIONS[name.java]
        is_optional = self.peek(-2).text == "?."
        subject = dotted_name(chain)
        if not subject:
            subject = f"{BLOCK_SUBJECT}{self.peek().start}"
            self.hoisted.append(["final var", subject, "=", chain, ";"])

        self.expect("{")
        alias = (self._lambda_parameters() or [Placed("it", name.token)])[0].java
        outer_aliases = self.aliases
        if not is_receiver or not self.is_kotlin:
            self.aliases = outer_aliases | {alias: subject}
        with self.receiving(subject if is_receiver else self.receiver):
            block = ["{", self.statements(), "}"]
        self.aliases = outer_aliases
        self.hoisted.append(["{if(", unknown(), ")", block, "}"] if is_optional else block)

        if returns_object:
            return [subject]
        return [subject, ".", name.renamed(BLOCK_RESULT), "()"]

    @contextmanager
    def receiving(self, receiver: str) -> Iterator[None]:
        outer, self.receiver = self.receiver, receiver
        yield
        self.receiver = outer

    def function_literal(self, receiver: str) -> Code:
        brace = self.expect("{")
        names = self._lambda_parameters() or [Placed("it", brace)]
        outer_aliases, hidden = self.aliases, {name.java for name in names}
        if not hidden.isdisjoint(outer_aliases):
            self.aliases = {key: name for key, name in outer_aliases.items() if key not in hidden}
        with self.receiving(receiver):
            body = self.statements()
        self.aliases = outer_aliases
        return [Placed("(", brace), separated(names), ")->{", body, "}"]

    def _lambda_parameters(self) -> list[Placed]:
        names: list[Placed] = []
        parentheses = ahead = 0
        while ahead < 100 and (token := self.peek(ahead)).text not in ("val", "var"):
            parentheses += (token.text == "(") - (token.text == ")")
            if token.text == "->" and not parentheses:
                self.index += ahead + 1
                return names
            if token.kind != "name" and token.text not in ("...", *",:.?()[]"):
                break
            if token.kind == "name" and self.is_parameter_name(ahead):
                names.append(identifier(token))
            ahead = self.after_type_arguments(ahead + 1)
        return []

    def _string(self) -> Code:
        """Turns a template into a concatenation, whose fixed parts all stand at the string."""
        token = self.next()
        texts = self._trimmed([part for part in token.parts if isinstance(part, str)])
        values = [self._interpolated(part) for part in token.parts if isinstance(part, list)]

        literals = [string_literal(text, token) for text in texts]
        rest = [["+", value, "+", text] for value, text in zip(values, literals[1:], strict=True)]
        return ["(", literals[0], rest, ")"] if rest else literals[0]

    def _trimmed(self, texts: list[str]) -> list[str]:
        """Takes a call such as `.trimIndent()` after a string, and applies it."""
        dot, method, opener, argument = map(self.peek, range(4))
        has_margin = len(argument.parts) == 1
        is_call = (dot.text, opener.text, self.peek(3 + has_margin).text) == (".", "(", ")")
        if not is_call or method.text not in TRIMMERS:
            return texts

        margin = str(argument.parts[0]) if has_margin else "|"
        trimmed = TRIMMERS[method.text](COMPUTED.join(texts), margin).split(COMPUTED)
        if len(trimmed) != len(texts):
            return texts
        self.index += 4 + has_margin
        return trimmed

    def _interpolated(self, tokens: list[Token]) -> Code:
        outer = self.tokens, self.index, self.statement_start
        self.tokens, self.index, self.statement_start = tokens, 0, -1
        with self.nested(in_brackets=True):
            self.take("->")
            value = unknown() if self.peek().kind == "end" else ["(", self.expression(), ")"]
        if self.peek().kind != "end":
            self.reject()
        self.tokens, self.index, self.statement_start = outer
        return value


def dotted_name(chain: Code) -> str:
    """Returns `a.b.C` if the code is nothing but such a name, or else ""."""
    words: list[str] = []
    for piece in [chain] if isinstance(chain, str | Placed) else chain:
        word = piece.java if isinstance(piece, Placed) else piece
        if not isinstance(word, str) or not re.fullmatch(r"(?!\d)[\w$.]+", word) or len(words) > 40:
            return ""
        words.append(word)
    return "".join(words)


def is_class_name(name: str) -> bool:
    simple = name.rpartition(".")[2]
    return simple[:1].isupper() and not simple.isupper()


def class_literal(chain: list[Code]) -> Code:
    is_class = dotted_name(chain).rpartition(".")[2][:1].isupper()
    return [chain, ".class"] if is_class else unknown(chain)

"""Translates Groovy's classes into Java. A script has no class, and isn't translated."""

import re
from itertools import pairwise
from typing import ClassVar

from kit.routes.translation.expressions import dotted_name, is_class_name
from kit.routes.translation.java_code import UNKNOWN, Code, Placed, identifier, separated, unknown
from kit.routes.translation.statements import Statements
from kit.routes.translation.tokens import fail

_VISIBILITIES = ("private", "protected", "public")
_KEPT_MODIFIERS = (*_VISIBILITIES, "abstract", "final", "static")
_MODIFIERS = (*_KEPT_MODIFIERS, "def", "var", "default", "synchronized", "transient", "volatile")
_CLASSES = ("class", "interface", "enum", "trait", "record")
_PRIMITIVES = ("boolean", "byte", "char", "double", "float", "int", "long", "short", "void")
_TAKE_CLASSES = {"bean", "convertBodyTo", "doCatch", "method", "onException", "throwException"}


class Groovy(Statements):
    OPERATORS = frozenset(
        {*"+-*/%<>&|^?", "<=", ">=", "==", "!=", "===", "!==", "&&", "||", "?:", "..", "..<"}
        | {"<<", "**", "<=>", "=~", "==~", "as", "in", "!in", "instanceof", "!instanceof"}
    )
    SCOPE_FUNCTIONS: ClassVar = {"with": (True, False), "tap": (True, True)}

    def __init__(self, text: str) -> None:
        super().__init__(text, is_kotlin=False)
        self.functions = {
            name.text
            for index, (word, name) in enumerate(pairwise(self.tokens))
            if self.peek(index + 2).text == "(" and not name.starts_line
            if word.text in ("def", "void") or word.text[:1].isupper()
        }

    def file(self) -> Code:
        package = self.package()
        return [f"package {package};" if package else "", self.sequence(self._top_level)]

    def _top_level(self) -> Code:
        if self.take("import"):
            keyword = "import static" if self.take("static") else "import"
            name = self.imported_name()
            return f"{keyword} {name};" if name else ""

        modifiers = self._modifiers()
        if not self.at(*_CLASSES):
            fail(self.text, self.peek().start, "it is a script, with code outside any class")
        return self._class(modifiers)

    def _modifiers(self) -> list[Code]:
        found: list[Code] = []
        while self.at("@", *_MODIFIERS):
            word = self.next().text
            if word != "@":
                found.append(word if word in _KEPT_MODIFIERS else "")
            elif not self.at("interface"):
                found.append(self.annotation())
        return found

    def _class(self, modifiers: list[Code]) -> Code:
        keyword = self.next().text
        header: list[Code] = [keyword if keyword in ("interface", "enum") else "class"]
        header.append(identifier(self.name()))
        self.skip_brackets("<", ">")
        self.skip_brackets("(", ")")
        while word := self.take("extends", "implements", ","):
            header += [word.text, self.type()]
        return [modifiers, header, self.members(self._member, is_enum=keyword == "enum")]

    def _member(self) -> Code:
        modifiers = self._modifiers()
        if self.at(*_CLASSES) and self.peek(1).kind == "name":
            return self._class(modifiers)
        if self.at("{"):
            return self.block()

        # Members are public by default, and Groovy lets other classes set a private field.
        modifiers = [*(each for each in modifiers if each not in _VISIBILITIES), "public"]
        self.skip_brackets("<", ">")
        kind = self.type() if self._at_typed_name(is_certain=True) else None
        if self.peek(1).text != "(":
            return self._variables(modifiers, kind)

        name = identifier(self.next())
        is_constructor = kind is None and name.java[0].isupper()
        signature = [kind or ("" if is_constructor else "Object"), name, self.parameters()]
        while self.take("throws", ","):
            self.type()
        if self.take("default"):
            self.expression()
        returns = not is_constructor and (kind is None or kind.java != "void")
        return [modifiers, signature, self.block(returns) if self.at("{") else ";"]

    def _at_typed_name(self, is_certain: bool = False) -> bool:
        """Tells `Type name` from a call without parentheses by the capital, as Groovy does."""
        ahead = 0
        while self.peek(ahead + 1).text == "." and ahead < 40:
            ahead += 2
        last = self.peek(ahead).text
        ahead = self.after_type_arguments(ahead + 1)
        while self.peek(ahead).text in ("[", "]", "...") and ahead < 200:
            ahead += 1

        name = self.peek(ahead)
        is_quoted = is_certain and name.kind == "string"
        is_name = (name.kind == "name" and name.text not in self.OPERATORS) or is_quoted
        is_type = is_certain or last[:1].isupper() or last in _PRIMITIVES
        is_whole = self.peek().kind == "name" and self.peek(ahead - 1).text != "["
        return is_name and is_type and is_whole and not name.starts_line

    def _variables(self, modifiers: list[Code], kind: Placed | None) -> Code:
        declarators: list[Code] = []
        while not declarators or self.take(","):
            name = self.variable_name()
            declarators.append([name, ["=", self._command()] if self.take("=") else ""])
        return [modifiers, kind or "var", separated(declarators), ";"]

    def parameter(self) -> Code:
        modifiers = self._modifiers()
        while self.peek(1).text == "|":
            self.index += 2
        kind = self.type() if self._at_typed_name(is_certain=True) else "Object"
        name = self.variable_name()
        if self.take("="):
            self.expression()
        return [modifiers, kind, name]

    def type(self) -> Placed:
        name = self.qualified_name()
        written = name.token.text if name.token.text in _PRIMITIVES else name.java
        if self.at("<"):
            self.index += self.after_type_arguments(0)
        while self.at("...") or (self.at("[") and self.peek(1).text == "]"):
            self.index += 1 if self.at("...") else 2
            written = written.removesuffix("[]") + "[]"
        return name.renamed(written)

    def special_statement(self) -> Code | None:
        if self.peek().kind == "name" and self.peek(1).text == ":":
            self.index += 2  # A label.
            return ""
        if self.take("for"):
            return self._for()
        if self.at("switch"):
            return self._switch()
        if self.at("synchronized") and self.peek(1).text == "(":
            return [self.next().text, self.condition(), self.block()]
        if self.take("assert"):
            return [unknown(self.expression(), *self._message()), ";"]

        modifiers = self._modifiers()
        if modifiers and self.take("("):
            names = [[self.parameter(), ";"] for _ in self.until(")")]
            self.expect("=")
            return [names, self.expression(), ";"]
        kind = self.type() if self._at_typed_name(is_certain=bool(modifiers)) else None
        return self._variables(modifiers, kind) if modifiers or kind else None

    def _message(self) -> list[Code]:
        return [self.expression()] if self.take(":", ",") else []

    def _for(self) -> Code:
        self.expect("(")
        words = [self.peek(ahead).text for ahead in range(40)]
        if next((word for word in words if word in ("in", ":", "=", ";")), "") in ("in", ":"):
            variable = self.parameter()
            self.next()
            return ["for(", variable, ":", self.rest_of_parentheses(), ")", self.body()]

        # The three parts of the head come before the body, so the counter is seen to change.
        head = self.sequence(self.statement, ")")
        self.expect(")")
        return ["{", head, "while(", unknown(), ")", self.body(), "}"]

    def _switch(self) -> Code:
        self.expect("switch")
        branches: list[Code] = [self.condition(), ";"]
        self.expect("{")
        while word := self.take("case", "default"):
            values = [self.expression()] if word.text == "case" else []
            while self.take(","):
                values.append(self.expression())
            self.take("->") or self.expect(":")
            body = self.sequence(self.statement, "case", "default", "}")
            branches.append(["if(", unknown(*values), "){", body, "}"])
        return ["{", branches, self.expect("}").text]

    def assignment(self) -> list[Code]:
        return self._commands(self.index, super().assignment())

    def rest_of_parentheses(self) -> Code:
        with self.nested(in_brackets=True):
            inner = self.assignment()
        self.expect(")")
        return inner

    def _command(self) -> Code:
        return self._commands(self.index, self.expression())

    def _commands(self, start: int, chain: list[Code]) -> list[Code]:
        """Goes on with calls that have no parentheses, as in `from 'direct:a' to 'log:b'`."""
        if not self._at_argument():
            return chain

        if isinstance(name := chain[-1], Placed) and name.token.kind == "name":
            is_first = len(chain) == 1 and start == self.statement_start
            chain = self.receiver_of(name.java) if is_first else chain[:-2]
            chain = self.invocation(chain, name, self._bare_arguments(name.java))

        while self.peek().kind == "name" and self._at_argument():
            name = identifier(self.next())
            if self.at_call():
                chain = self.suffixes(self.call(chain, name))
            elif self._at_argument():
                chain = self.invocation(chain, name, self._bare_arguments(name.java))
            else:
                chain += [".", name]
        return chain

    def _at_argument(self) -> bool:
        token = self.peek()
        return token.kind != "sign" and not token.starts_line and token.text != "else"

    def _bare_arguments(self, method: str) -> list[Code]:
        arguments = [self.argument(method)]
        while self.take(","):
            arguments.append(self.argument(method))
        return arguments

    def is_parameter_name(self, ahead: int) -> bool:
        return self.peek(ahead + 1).text in (",", "->")

    def special_primary(self) -> Code | None:
        token = self.peek()
        if self.take("["):
            self.take(":")
            items = [self.argument("") for _ in self.until("]")]
            # A list that is kept in a variable can be changed later.
            is_used_at_once = self.at(".") or (self.at(")") and self.peek(1).text == "{")
            factory = "java.util.List.of" if is_used_at_once else UNKNOWN
            return [Placed(factory, token), "(", separated(items), ")"]
        if self.take("new"):
            return self._creation(Placed("new", token))
        if self.at("switch"):
            return unknown(["()->", self._switch()])
        if self.at(*_PRIMITIVES) or (token.kind == "name" and self._is_before("[", "]")):
            kind = self.type()
            if self.at(".") and self.peek(1).text == "class":
                self.index += 2
            return [kind, ".class"]
        return self._java_lambda() or self._cast()

    def _is_before(self, *words: str) -> bool:
        return all(self.peek(ahead).text == word for ahead, word in enumerate(words, 1))

    def _creation(self, keyword: Placed) -> Code:
        kind = self.type()
        if self.at("[") or kind.java.endswith("]"):
            while self.at("["):
                self.skip_brackets("[", "]")
            items = [self.expression() for _ in self.until("}")] if self.take("{") else [unknown()]
            return [keyword, "Object[]{", separated(items), "}"]

        start: Code = [keyword, kind, "(", separated(self.arguments("")), ")"]
        return [start, self.members(self._member)] if self.at("{") else start

    def _parenthesised_words(self) -> tuple[str, int]:
        """Returns the names and signs in the parentheses here, and how far ahead they end."""
        for ahead in range(1, 30) if self.at("(") else ():
            token = self.peek(ahead)
            if token.text == ")":
                return "".join(self.peek(each).text for each in range(1, ahead)), ahead + 1
            if token.kind != "name" and token.text not in tuple(",.<>?[]"):
                break
        return "", 0

    def _java_lambda(self) -> Code | None:
        is_single = self.peek().kind == "name" and self.peek(-1).text != "case"
        end = 1 if is_single and self.peek(-1).text != "." else self._parenthesised_words()[1]
        if not end or self.peek(end).text != "->":
            return None

        ends = [each for each in range(end) if self.peek(each + 1).text in (",", ")", "->")]
        names = [identifier(self.peek(each)) for each in ends if self.peek(each).kind == "name"]
        self.index += end + 1
        return ["(", separated(names), ")->", self.body()]

    def _cast(self) -> Code | None:
        written, end = self._parenthesised_words()
        following = self.peek(end)
        is_type = written in _PRIMITIVES or re.fullmatch(r"[\w.]*\b[A-Z]\w*(<.*>)?|.+\[\]", written)
        is_operand = following.kind != "sign" or following.text in ("(", "[", "{")
        if not is_type or not is_operand or following.text in self.OPERATORS:
            return None
        if following.starts_line:
            return None

        self.next()
        kind = self.type()
        self.expect(")")
        return ["((", kind, ")", self.expression(), ")"]

    def special_suffix(self, chain: list[Code]) -> list[Code] | None:
        if self.at("?") and self._is_before("[") and self.peek().end == self.peek(1).start:
            self.next()
            return chain
        return None

    def argument(self, method: str) -> Code:
        if self.take("*"):
            self.take(":")
            return unknown(self.expression())
        if self.peek(1).text == ":" and self.peek().kind == "name":
            key = self.next()
            self.next()
            return unknown(identifier(key), self.expression())

        value = self.expression()
        if self.take(":", "="):
            return unknown(value, self.expression())

        # Groovy doesn't need the `.class`.
        name = dotted_name(value)
        is_class = method in _TAKE_CLASSES and is_class_name(name) and name not in self.variables
        return [value, ".class"] if is_class and "BeanScope" not in name else value

    def annotation_value(self) -> Code:
        return self.expression()

    def invocation(self, chain: list[Code], name: Placed, arguments: list[Code]) -> list[Code]:
        name = name.renamed("forEach") if name.java == "each" else name
        return super().invocation(chain, name, arguments)

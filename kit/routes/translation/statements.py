"""Translates the statements and declarations that Kotlin and Groovy write alike."""

from abc import abstractmethod
from collections.abc import Callable

from kit.routes.translation.declared_names import BLOCK_RESULT
from kit.routes.translation.expressions import Expressions, dotted_name
from kit.routes.translation.java_code import Code, Placed, identifier, separated, unknown

_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "<<=", "|=", "&=", "^=", "?=")


class Statements(Expressions):
    @abstractmethod
    def special_statement(self) -> Code | None:
        """Translates a local declaration, or a statement that only this language has."""

    @abstractmethod
    def parameter(self) -> Code: ...

    @abstractmethod
    def annotation_value(self) -> Code: ...

    def qualified_name(self) -> Placed:
        first = self.name()
        names = [identifier(first).java]
        while self.at(".") and self.peek(1).kind == "name" and self.peek(1).text != "class":
            self.next()
            names.append(identifier(self.name()).java)
        names[0] = self.aliases.get(names[0], names[0])
        return Placed(".".join(name for name in names if name != "Companion"), first)

    def package(self) -> str:
        name = self.qualified_name().java if self.take("package") else ""
        self.take(";")
        return name

    def imported_name(self) -> str:
        """Takes what follows `import`. An alias gives "", as its uses get the full name."""
        name = self.qualified_name().java
        if self.take("."):
            name += f".{self.expect('*').text}"
        elif self.take("as"):
            self.aliases[identifier(self.name()).java], name = name, ""
        self.take(";")
        return name

    def annotation(self) -> Code:
        """Translates what follows the `@`."""
        name = self.qualified_name()
        if not (self.at("(") and self.peek().start == self.peek(-1).end):
            return ["@", name, " "]

        self.next()
        named: list[Code] = []
        values = []
        for _ in self.until(")"):
            if self.peek(1).text == "=":
                key = identifier(self.name())
                named.append([key, self.next().text, self._element_value()])
            else:
                values.append(self._element_value())

        value = ["{", separated(values), "}"] if len(values) > 1 else values
        elements = separated([["value=", value], *named] if values else named) if named else value
        return ["@", name, "(", elements, ")"]

    def _element_value(self) -> Code:
        if self.take("["):
            return ["{", separated([self._element_value() for _ in self.until("]")]), "}"]
        with self.nested():
            return self.annotation() if self.take("@") else self.annotation_value()

    def with_hoisted(self, translate: Callable[[], Code]) -> Code:
        """Returns a statement or a member, after the statements that were moved out of it."""
        outer, self.hoisted = self.hoisted, []
        with self.nested():
            code = translate()
        hoisted, self.hoisted = self.hoisted, outer
        return [hoisted, code]

    def sequence(self, translate: Callable[[], Code], *closers: str) -> list[Code]:
        """Translates statements or members, up to one of the closers or the end of the file."""
        found = []
        with self.nested(in_brackets=False):
            while not self.at(*closers) and self.peek().kind != "end":
                if not self.take(";"):
                    found.append(self.with_hoisted(translate))
                    is_ended = self.peek().starts_line or self.peek(-1).text in ("}", ";", ":")
                    if not is_ended and not self.at(";", *closers):
                        self.reject()
        return found

    def statements(self, returns: bool = False) -> Code:
        found = self.sequence(lambda: self.statement(returns), "}")
        self.expect("}")
        return found

    def block(self, returns: bool = False) -> Code:
        self.expect("{")
        return ["{", self.statements(returns), "}"]

    def body(self) -> Code:
        """Translates the body of a branch or a loop, which may lack braces."""
        return self.block() if self.at("{") else ["{", self.with_hoisted(self.statement), "}"]

    def condition(self) -> Code:
        self.expect("(")
        return ["(", self.rest_of_parentheses(), ")"]

    def statement(self, returns: bool = False) -> Code:
        compound = self._compound_statement()
        if compound is None:
            return self._simple_statement(returns)
        # In Kotlin, `if`, `when` and `try` have a value.
        is_used = self.is_kotlin and self.peek(-1).text == "}" and self.at(".", "?.", "?:", "as")
        return ["{", compound, self.expression(unknown()), ";}"] if is_used else compound

    def _compound_statement(self) -> Code | None:
        if (special := self.special_statement()) is not None:
            return special
        if self.at("if"):
            return self._if()
        if self.at("try"):
            return self._try()
        if self.take("while"):
            return ["while", self.condition(), ";" if self.take(";") else self.body()]
        if self.take("do"):
            return ["do", self.body(), self.expect("while").text, self.condition(), ";"]
        return None

    def _simple_statement(self, returns: bool) -> Code:
        if jump := self.take("return", "throw", "break", "continue"):
            if self.take("@"):
                self.name()
            is_bare = self.peek().starts_line or self.at(";", "}", ")", ",", "else")
            value = "" if is_bare else self.expression()
            return [jump.text, value if jump.text in ("return", "throw") else "", ";"]

        self.statement_start = self.index
        value = self.assignment()
        is_last = self.at("}") or (self.at(";") and self.peek(1).text == "}")
        if returns and is_last:
            return ["return", value, ";"]

        # A block such as `with(route) { ... }` has been moved out, and its value isn't used.
        is_block = any(isinstance(it, Placed) and it.java == BLOCK_RESULT for it in value[-2:-1])
        return "" if is_block else [value, ";"]

    def assignment(self) -> list[Code]:
        """Translates an expression that may be assigned to. A property is set by its setter."""
        target = self.expression()
        operator = self.take(*_ASSIGNMENTS)
        if operator is None:
            return target

        with self.nested():
            value = self.assignment()
        name, chain = dotted_name(target), target
        is_property = "." in name and not name.startswith("this.")
        if name and "." not in name and self.receiver and name not in self.variables:
            is_property, chain = True, [self.receiver, ".", *chain]
        if name and not is_property:
            return [target, "=" if operator.text == "=" else "+=", value]

        last = chain[-1]
        if not isinstance(last, Placed) or chain[-2:-1] != ["."]:
            return unknown(target, value)
        setter = last.renamed(f"set{last.java[0].upper()}{last.java[1:]}")
        return [chain[:-1], setter, "(", value if operator.text == "=" else unknown(value), ")"]

    def _if(self) -> Code:
        branches: list[Code] = []
        while self.take("if"):
            branches += ["if", self.condition(), self.body()]
            if self.at(";") and self.peek(1).text == "else":
                self.next()
            # In Kotlin's `when`, an `else ->` is the next branch.
            if self.peek(1).text == "->" or not self.take("else"):
                return branches
            branches.append("else")
        return [branches, self.body()]

    def _try(self) -> Code:
        self.expect("try")
        self.skip_brackets("(", ")")
        clauses = ["try", self.block()]
        while self.take("catch"):
            self.expect("(")
            clauses += ["catch(", self.parameter(), self.expect(")").text, self.block()]
        return [clauses, "finally", self.block() if self.take("finally") else "{}"]

    def parameters(self) -> Code:
        self.expect("(")
        return ["(", separated([self.parameter() for _ in self.until(")")]), ")"]

    def variable_name(self) -> Placed:
        name = identifier(self.name())
        self.variables.add(name.java)
        return name

    def enum_constants(self, member: Callable[[], Code]) -> Code:
        constants: list[Code] = []
        while self.at("@") or self.peek(1).text in ("(", "{", ",", ";", "}"):
            while self.take("@"):
                self.annotation()
            if self.peek().kind != "name":
                break
            name, arguments = identifier(self.name()), separated(self.arguments(""))
            body = self.members(member) if self.at("{") else ""
            constants.append([name, "(", arguments, ")", body])
            if not self.take(","):
                break
        if self.peek().kind == "name" and self.peek(1).starts_line and self.peek(-1).text in "{,":
            constants.append(identifier(self.name()))
        return [separated(constants), ";"]

    def members(self, member: Callable[[], Code], *first: Code, is_enum: bool = False) -> Code:
        """Translates the body of a class, with `first` before its own members."""
        self.expect("{")
        with self.receiving(""):
            constants = self.enum_constants(member) if is_enum else ""
            found = self.sequence(member, "}")
        return ["{", constants, first, found, self.expect("}").text]

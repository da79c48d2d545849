"""Translates Kotlin into Java, with its declarations arranged as the Kotlin compiler has them."""

from functools import partial
from itertools import pairwise
from typing import ClassVar, NamedTuple

from kit.routes.translation.declared_names import EXTENDED
from kit.routes.translation.expressions import class_literal, dotted_name, is_class_name
from kit.routes.translation.java_code import Code, Placed, identifier, separated, unknown
from kit.routes.translation.statements import Statements
from kit.routes.translation.tokens import fail

_MODIFIERS = {"abstract", "actual", "annotation", "companion", "const", "crossinline", "data"}
_MODIFIERS |= {"enum", "expect", "external", "final", "infix", "inline", "inner", "internal"}
_MODIFIERS |= {"lateinit", "noinline", "open", "operator", "override", "private", "protected"}
_MODIFIERS |= {"public", "sealed", "suspend", "tailrec", "value", "vararg"}
_CLASSES = ("class", "interface", "object")
_DECLARING = {*_MODIFIERS, *_CLASSES, "@", "constructor", "fun", "typealias", "val", "var"}
_DECLARING |= {"get", "set"}
_LOOPS = ("for", "while", "do")
_NOT_INFIX = {"else", "catch", "finally", "while", "by", "if", "where", "val", "var", "fun"}
_TYPES = {"Any": "Object", "ByteArray": "byte[]", "Char": "Character", "Int": "Integer"}
_INJECTIONS = {"Autowired", "BeanInject", "ConfigProperty", "Inject", "PropertyInject", "Value"}


class _Modifiers(NamedTuple):
    annotations: list[Code]
    words: set[str]
    """The keywords, and the names of the annotations."""

    def java(self, is_static: bool = False) -> Code:
        kept = self.words & {"private", "protected"} or {"public"}
        return [self.annotations, sorted(kept), "static" if is_static else ""]


class Kotlin(Statements):
    OPERATORS = frozenset(
        {*"+-*/%<>", "<=", ">=", "==", "!=", "===", "!==", "&&", "||", "?:", "..", "..<"}
        | {"as", "in", "!in", "is", "!is"}
    )
    SCOPE_FUNCTIONS: ClassVar = {
        "apply": (True, True),
        "run": (True, False),
        "with": (True, False),
        "also": (False, True),
        "let": (False, False),
    }

    def __init__(self, text: str) -> None:
        super().__init__(text, is_kotlin=True)
        self.functions = {
            name.text
            for index, (word, name) in enumerate(pairwise(self.tokens))
            if word.text == "fun" and self.peek(index + 2).text == "("
        }
        self._in_header = False
        """Whether a `{` opens the body of a class, as it does after `by delegate`."""

    def file(self, holder: str) -> Code:
        """Top-level functions and properties become members of a last class, named `holder`."""
        while self.at("@") and self.peek(1).text == "file":
            self._annotations()

        package = self.package()
        header = [f"package {package};"] if package else []
        while self.take("import"):
            start, name = self.peek().start, self.imported_name()
            if name.startswith("org.apache.camel.kotlin."):
                fail(self.text, start, "it uses Camel's Kotlin DSL")
            # Kotlin imports a class and a member with the same words.
            header += [f"import {name};import static {name};"] if name else []

        classes: list[Code] = []

        def declaration() -> Code:
            modifiers = self._modifiers()
            if not self.at(*_CLASSES):
                return self._declaration(modifiers, is_static=True)
            classes.append(self.with_hoisted(partial(self._class, modifiers)))
            return ""

        members = self.sequence(declaration)
        return [header, classes, "class", holder, "{", members, "}"]

    def _annotations(self) -> list[Code]:
        self.expect("@")
        if self.peek(1).text == ":":
            self.index += 2
        if not self.take("["):
            return [self.annotation()]
        found = []
        while not self.take("]"):
            found.append(self.annotation())
        return found

    def _modifiers(self) -> _Modifiers:
        found = _Modifiers([], set())
        while True:
            following = self.peek(1)
            if self.at("@"):
                found.words.add(self.peek(3 if self.peek(2).text == ":" else 1).text)
                found.annotations.extend(self._annotations())
            elif self._at_modifier() or (self.at("fun") and following.text == "interface"):
                found.words.add(self.next().text)
            else:
                return found

    def _at_modifier(self) -> bool:
        """Words such as `value` and `data` are modifiers only before a declaration."""
        word, following = self.peek().text, self.peek(1)
        if word in ("vararg", "noinline", "crossinline"):
            return True
        return word in _MODIFIERS and following.text in _DECLARING and not following.starts_line

    def _member(self, is_static: bool = False) -> Code:
        modifiers = self._modifiers()
        if self.take("init"):
            return self.block()
        if self.take("constructor"):
            parameters = self.parameters()
            delegation = [self.expression(), ";"] if self.take(":") else ""
            return ["$Constructor", parameters, "{", delegation, self._optional_block(), "}"]
        return self._declaration(modifiers, is_static)

    def _optional_block(self) -> Code:
        return self.block() if self.at("{") else ""

    def _declaration(self, modifiers: _Modifiers, is_static: bool) -> Code:
        if self.at(*_CLASSES):
            return self._class(modifiers)
        if self.take("fun"):
            return self._function(modifiers, is_static)
        if self.take("typealias"):
            name = self.type().java
            self.expect("=")
            self.aliases[name] = self.type().java
            return ""
        return self._property(modifiers, is_static)

    def _class(self, modifiers: _Modifiers) -> Code:
        keyword = self.next().text
        member = partial(self._member, keyword == "object")
        if "companion" in modifiers.words:
            if self.peek().kind == "name" and not self.peek().starts_line:
                self.next()
            self._supertypes()
            if not self.take("{"):
                return ""
            members = self.sequence(member, "}")
            self.expect("}")
            return members

        name = identifier(self.name())
        self.skip_brackets("<", ">")
        if not self.peek().starts_line or self.at("constructor"):
            self._modifiers()
            self.take("constructor")
        properties = [self._parameter() for _ in self.until(")")] if self.take("(") else []
        superclass, arguments, interfaces = self._supertypes()

        first: list[Code] = [["final", kind, each, ";"] for _, kind, each in properties]
        if properties or arguments:
            assignments = [["this.", each.java, "=", each.java, ";"] for *_, each in properties]
            signature = separated(map(list, properties))
            body = ["{super(", separated(arguments), ");", assignments, "}"]
            first += ["public", name.java, "(", signature, ")", body]

        is_enum = "enum" in modifiers.words
        kind = "enum" if is_enum else "interface" if keyword == "interface" else "class"
        inherits = "extends" if kind == "interface" else "implements"
        return [
            modifiers.java(),
            "abstract" if modifiers.words & {"abstract", "sealed"} else "",
            [kind, name, ["extends", superclass] if superclass else ""],
            [inherits, separated(interfaces)] if interfaces else "",
            self.members(member, *first, is_enum=is_enum) if self.at("{") else ["{", first, "}"],
        ]

    def _supertypes(self) -> tuple[Placed | None, list[Code], list[Placed]]:
        """Returns the superclass, the arguments of its constructor, and the interfaces."""
        superclass = None
        arguments: list[Code] = []
        interfaces: list[Placed] = []
        while self.take("," if superclass or interfaces else ":"):
            name = self.type()
            if self.at("(") or name.java == "RouteBuilder":
                superclass, arguments = name, self.arguments("")
            else:
                interfaces.append(name)
            if self.take("by"):
                self._in_header = True
                self.expression()
                self._in_header = False
        self._skip_constraints()
        return superclass, arguments, interfaces

    def _skip_constraints(self) -> None:
        separator = "where"
        while self.take(separator):
            self._parameter()
            separator = ","

    def _receiver_and_name(self) -> tuple[str, Placed]:
        """Takes `name` or, for an extension, `Type.name`."""
        self.skip_brackets("<", ">")
        if self.peek(1).text not in (".", "?.", "<"):
            return "", identifier(self.name())
        written = self.type().java
        if self.take(".", "?."):
            return written, identifier(self.name())
        return written.rpartition(".")[0], identifier(self.peek(-1))

    def _function(self, modifiers: _Modifiers, is_static: bool) -> Code:
        extended, name = self._receiver_and_name()
        self.expect("(")
        parameters: list[Code] = [[extended, EXTENDED]] if extended else []
        parameters += [self.parameter() for _ in self.until(")")]
        result: Code = self.type() if self.take(":") else ""
        self._skip_constraints()

        with self.receiving(EXTENDED if extended else self.receiver):
            if self.take("="):
                result = result or ("RouteDefinition" if self.at("from") else "Object")
                body: Code = ["{", self.with_hoisted(self._returned), "}"]
            else:
                body = self._optional_block() or ";"
        signature = [result or "void", name, "(", separated(parameters), ")"]
        return [modifiers.java(is_static), signature, body]

    def _returned(self) -> Code:
        self.statement_start = self.index
        return ["return", self.expression(), ";"]

    def _property(self, modifiers: _Modifiers, is_static: bool, is_local: bool = False) -> Code:
        is_final = (self.take("val") or self.expect("var")).text == "val"
        if self.at("("):
            names = self._destructured()
            self.expect("=")
            return [[["var", name, ";"] for name in names], self.expression(), ";"]

        _, name = self._receiver_and_name()
        self.variables.add(name.java)
        kind = self.type() if self.take(":") else "var"
        value = self.expression() if self.take("=") else []
        if self.take("by"):
            value = unknown(self.expression())

        accessors = [] if is_local else self._accessors()
        if accessors or "open" in modifiers.words:
            value = value and unknown(value)
        if not is_final or not modifiers.words.isdisjoint(_INJECTIONS):
            # An assignment may become a setter's call, so any code may seem to set the property.
            is_final = False
            modifiers.words.difference_update(("private", "protected"))
        start = [modifiers.java(is_static) if not is_local else "", "final" if is_final else ""]
        return [start, kind, name, ["=", value] if value else "", ";", accessors]

    def _accessors(self) -> list[Code]:
        found: list[Code] = []
        while self._at_accessor():
            self._modifiers()
            self.next()
            if self.at("("):
                self.skip_brackets("(", ")")
                if self.take(":"):
                    self.type()
                body = self.with_hoisted(self._returned) if self.take("=") else self.block()
                found.append(["Object $accessor(){", body, "}"])
        return found

    def _at_accessor(self) -> bool:
        ahead = int(self._at_modifier())
        if self.at("@"):
            words = [self.peek(each).text for each in range(2, 12)]
            ahead = 2 + (words.index(")") + 1 if words[0] == "(" and ")" in words else 0)
        return self.peek(ahead).text in ("get", "set")

    def _destructured(self) -> list[Placed]:
        if not self.take("("):
            return [self._parameter()[2]]
        return [self._parameter()[2] for _ in self.until(")")]

    def _parameter(self) -> tuple[Code, Code, Placed]:
        """Returns the annotations, the type and the name. A default value is left out."""
        modifiers = self._modifiers()
        self.take("val", "var")
        name = self.variable_name()
        kind = self.type() if self.take(":") else "Object"
        if self.take("="):
            self.expression()
        return modifiers.annotations, [kind, "[]" if "vararg" in modifiers.words else ""], name

    def parameter(self) -> Code:
        return list(self._parameter())

    def type(self) -> Placed:
        with self.nested():
            self._modifiers()
            self.take("suspend")
            name = Placed("Object", self.peek())
            if not self.at("("):
                name = self.qualified_name()
                self.skip_brackets("<", ">")
                if self.at(".", "?.") and self.peek(1).text == "(":
                    self.next()
            if self.peek(-1).text in (".", "?.") or name.token is self.peek():
                self.skip_brackets("(", ")")
                name = Placed("Object", name.token)
                if self.take("->"):
                    self.type()
            self.take("?")
            if self.take("&"):
                self.type()
        return name.renamed(_TYPES.get(name.java, name.java))

    def special_statement(self) -> Code | None:
        if self.peek().kind == "name" and self.peek(1).text == "@" and self.peek(2).text in _LOOPS:
            self.index += 2
        modifiers = self._modifiers()
        if self.at("val", "var"):
            return self._property(modifiers, is_static=False, is_local=True)
        if self.at(*_CLASSES, "fun") and self.peek(1).text not in (":", "(", "{"):
            return ["class $Local{", self._declaration(modifiers, is_static=False), "}"]
        if self.at("when"):
            return self._when()
        if self.at("run") and self.peek(1).text == "{":
            self.next()
            return self.block()
        if not self.take("for"):
            return None

        self.expect("(")
        first, *others = self._destructured()
        self.expect("in")
        items = self.rest_of_parentheses()
        head: Code = ["for(var", first, ":", unknown(items) if others else items, ")"]
        return [head, "{", [["var", name, ";"] for name in others], self.body(), "}"]

    def _when(self) -> Code:
        self.expect("when")
        subject: Code = ""
        if self.take("("):
            with self.nested(in_brackets=True):
                subject = self.statement()
            self.expect(")")
        self.expect("{")
        branches = self.sequence(self._when_branch, "}")
        return ["{", subject, branches, self.expect("}").text]

    def _when_branch(self) -> Code:
        conditions = []
        for _ in self.until("->"):
            if self.take("is", "!is"):
                self.type()
            elif not self.take("else"):
                self.take("in", "!in")
                conditions.append(self.expression())
            if self.take("if"):
                conditions.append(self.expression())
        return ["if(", unknown(*conditions), ")", self.body()]

    def at_operator(self) -> bool:
        token = self.peek()
        is_accessor = token.text in ("get", "set") and self.peek(1).text == "("
        is_infix = token.kind == "name" and token.text not in _NOT_INFIX and not token.starts_line
        is_infix = is_infix and not is_accessor
        return is_infix or super().at_operator()

    def at_lambda(self) -> bool:
        if self.peek(1).text == "@" and self.peek(2).text == "{" and self.peek().kind == "name":
            self.index += 2
        return self.at("{") and not self._in_header

    def at_call(self) -> bool:
        if self.at("<") and self.peek(after := self.after_type_arguments(0)).text in "({":
            self.index += after
        return super().at_call()

    def is_parameter_name(self, ahead: int) -> bool:
        return self.peek(ahead - 1).text in ("{", ",", "(")

    def special_primary(self) -> Code | None:
        if self.at("if", "when", "try", "return", "throw", "break", "continue"):
            return unknown(["()->{", self.with_hoisted(self.statement), "}"])
        if self.take("["):
            return unknown(*[self.expression() for _ in self.until("]")])
        if self.take("::"):
            return unknown(identifier(self.name()))
        if self.at("@"):
            self._annotations()
            return ["(", self.expression(), ")"]
        if self.at("this", "super") and self.peek(1).text in ("@", "<"):
            word = self.next()
            self.skip_brackets("<", ">")
            label = self.name().text if self.take("@") else "Outer"
            return Placed(word.text, word) if label[0].isupper() else self.receiver or unknown()
        if self.at("fun") and self.peek(1).text == "(":
            self.next()
            parameters = self.parameters()
            if self.take(":"):
                self.type()
            return [parameters, "->", self.expression() if self.take("=") else self.block()]
        if keyword := self.take("object"):
            superclass, arguments, interfaces = self._supertypes()
            kind = superclass or next(iter(interfaces), "Object")
            start = [Placed("new", keyword), kind, "(", separated(arguments), ")"]
            return [start, self.members(self._member)]
        return None

    def call(self, chain: list[Code], name: Placed) -> list[Code]:
        if chain or name.java != "with" or not self.take("("):
            return super().call(chain, name)
        subject = self.rest_of_parentheses()
        return self.scope_function([dotted_name(subject) or subject], name)

    def special_suffix(self, chain: list[Code]) -> list[Code] | None:
        if self.at("!") and self.peek(1).text == "!" and not self.peek().starts_line:
            self.index += 2
            return chain
        if not (self.at("::") and self.peek(1).text == "class"):
            return None

        at = self.peek(-1)
        self.index += 2
        if self.at(".") and self.peek(1).text in ("java", "javaObjectType"):
            self.index += 2
        if (name := dotted_name(chain)) in _TYPES:
            return [[Placed(_TYPES[name], at), ".class"]]
        return [class_literal(chain)]

    def argument(self, method: str) -> Code:
        if self.peek().kind == "name" and self.peek(1).text == "=":
            # Only the called function's declaration says which position the name has.
            self.index += 2
            self.take("*")
            return unknown(self.expression())
        self.take("*")
        return self.expression()

    def annotation_value(self) -> Code:
        self.take("*")
        return self.expression()

    def invocation(self, chain: list[Code], name: Placed, arguments: list[Code]) -> list[Code]:
        owner = dotted_name(chain)
        if is_class_name(name.java) and (owner or not chain):
            kind = [chain, "." if chain else "", name]
            if name.java.endswith("RouteBuilder") and len(arguments) == 1 and self._after_lambda():
                return [["((", kind, ")", arguments, ")"]]
            return [["new", kind, "(", separated(arguments), ")"]]

        if not chain and name.java == "arrayOf":
            return [[Placed("new", name.token), "Object[]{", separated(arguments), "}"]]
        if not chain and name.java in ("listOf", "setOf"):
            name = name.renamed("java.util.List.of")
        elif name.java == "format" and chain and owner != "String":
            name = name.renamed("formatted")
        return super().invocation(chain, name, arguments)

    def _after_lambda(self) -> bool:
        return self.peek(-1).text == "}"

"""What a Java file declares and uses."""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from kit.routes.facts import Call, FileFacts, directives_in
from kit.routes.java_dsl.name_uses import name_uses
from kit.routes.java_dsl.syntax import (
    BRANCHES,
    TYPE_DECLARATIONS,
    JavaFile,
    field,
    modifiers,
    parts,
)
from kit.routes.java_dsl.values import string_value
from kit.sources.text import Text

_ASSIGNMENTS = ("variable_declarator", "assignment_expression", "element_value_pair")


def java_facts(file: JavaFile) -> FileFacts:
    nodes = _nodes_by_kind(file)

    def of_kind(*kinds: str) -> list[Node]:
        return [node for kind in kinds for node in nodes[kind]]

    def name_of(node: Node) -> str:
        return file.word(field(node, "name")).rpartition(".")[2].strip()

    names = frozenset(map(file.word, of_kind("identifier", "type_identifier")))
    if file.translation:
        # A translation leaves out some names, such as those in type arguments.
        names |= file.translation.names
    literals = sorted(string_value(file.word(node)) for node in nodes["string_literal"])
    assigned = (each for node in of_kind(*_ASSIGNMENTS) for each in parts(node))
    annotations = of_kind("annotation", "marker_annotation")
    calls = (*nodes["method_invocation"], *nodes["annotation"])
    inherited = (each for node in of_kind("superclass", "type_list") for each in parts(node))
    class_modifiers = (each for node in nodes["class_declaration"] for each in modifiers(node))

    return FileFacts(
        names,
        values=frozenset((*literals, *directives_in(file.source))),
        literals=tuple(literals),
        constants=frozenset(
            string_value(file.word(node)) for node in assigned if node.type == "string_literal"
        ),
        name_uses=name_uses(file, of_kind("string_literal", "identifier")),
        calls=tuple(sorted(_call(name_of(node), node, file) for node in calls)),
        method_references=frozenset(
            file.word(node).rpartition("::")[2].strip() for node in nodes["method_reference"]
        ),
        annotations=frozenset(map(name_of, annotations)),
        methods=tuple(sorted(map(name_of, nodes["method_declaration"]))),
        types=frozenset(map(name_of, of_kind(*TYPE_DECLARATIONS))),
        supertypes=frozenset(file.type_name(node).split(".")[-1].strip() for node in inherited),
        has_abstract_class=any(node.type == "abstract" for node in class_modifiers),
        has_branch=bool(of_kind("if_statement", "switch_expression")),
        package=file.package,
    )


def may_be_skipped(file: JavaFile, at: Text, has_branch: bool) -> bool:
    """Returns whether code is in a branch, or in a method that a branch may call."""
    node = file.node_at(at)
    while node and node.type not in ("method_declaration", *BRANCHES):
        node = node.parent
    if node is None or node.type in BRANCHES:
        return node is not None
    return has_branch and file.word(field(node, "name")) != "configure"


def placed_literals(file: JavaFile) -> Iterator[tuple[Text, str]]:
    """Yields each string literal, and the last calls of the chain that it is the first argument of.

    For the literal in `message.getHeaders().get("a")`, those are `getHeaders.get`.
    """
    for node in sorted(_nodes_by_kind(file)["string_literal"], key=lambda each: each.start_byte):
        arguments, names = node.parent, []
        if arguments and arguments.parent and parts(arguments)[0] == node:
            if arguments.type == "argument_list":
                names = [call.name for call in file.chain(arguments.parent)[1][-2:]]
            elif arguments.type == "annotation_argument_list":
                names = [file.word(field(arguments.parent, "name"))]
        yield file.text(node, string_value(file.word(node))), ".".join(names)


def _nodes_by_kind(file: JavaFile) -> dict[str, list[Node]]:
    nodes: dict[str, list[Node]] = defaultdict(list)
    waiting = [file.root]
    for node in waiting:
        nodes[node.type].append(node)
        waiting += node.named_children
    return nodes


def _call(name: str, node: Node, file: JavaFile) -> Call:
    arguments = parts(field(node, "arguments"))
    kind = arguments[0].type if arguments else None
    written = file.word(arguments[0]) if kind in ("string_literal", "identifier") else ""
    return Call(name, string_value(written) if written[:1] == '"' else written, len(arguments))

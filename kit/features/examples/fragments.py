"""Makes whole routes of the fragments that Camel's pages show."""

import re

from kit.features.examples.draft import START, java_route, whole_xml, xml_route
from kit.features.examples.java_code import qualified, with_semicolon

_NEXT = "direct:next"
_ELIDED_ENDPOINT = re.compile(r'(\.to\(|<to uri=|- to:\s+uri: )"\.\.\.+"')
_LEADING_COMMENTS = re.compile(r"(?:\s*//.*\n)*\s*")
_EXPRESSION = re.compile(r'(simple\("(?:[^"\\\n]|\\.)*"\));?')
_COMPARISON = re.compile(
    r"\} (==|!=|[<>]=?|=~|!?(contains|regex|in|is|range|startsWith|endsWith)) (?!.* \? )"
)
_XML_HANDLER = re.compile(r"(?:<!--.*?-->\s*)*<(onException|onCompletion)\b.*</\1>", re.DOTALL)
_JAVA_CONSUMER = re.compile(r'from\("([^"]+)"\)[.;]*')
_XML_CONSUMER = re.compile(r'<from uri="([^"]+)"\s*/>')
_COMMENTED_ROUTE = re.compile(r'// route: (from\(".*)')
_JAVA_HANDLER = re.compile(r"(onException|onCompletion|errorHandler)\(")
_NEW_PROCESSOR = re.compile(r"\.process\(new ([A-Z])(\w*)\(\)\)")


def without_elisions(code: str) -> str:
    return _ELIDED_ENDPOINT.sub(rf'\1"{_NEXT}"', code)


def completed_java(code: str) -> str:
    """Makes a route of steps, a lone consumer, a Simple expression or a route in a comment."""
    code = without_elisions(code)
    bare = _LEADING_COMMENTS.sub("", code, count=1)
    if expression := _EXPRESSION.match(bare):
        if _COMPARISON.search(expression[1]):
            return java_route(f'.filter({expression[1]})\n    .to("{_NEXT}")')
        return java_route(f".setBody({expression[1]})")
    if consumer := _JAVA_CONSUMER.fullmatch(bare):
        return java_route(f'.to("{_NEXT}")', consumer[1])
    if commented := _COMMENTED_ROUTE.match(code):
        return with_semicolon(commented[1])
    return java_route(bare.removesuffix(";")) if re.match(r"\.\w", bare) else with_semicolon(code)


def completed_xml(code: str) -> str:
    """Puts steps into a route. A handler also gets a step, because a route needs one."""
    code = without_elisions(code)
    if _XML_HANDLER.fullmatch(code):
        return xml_route(f'{code}\n<to uri="{_NEXT}"/>')
    if consumer := _XML_CONSUMER.fullmatch(code):
        return xml_route(f'<to uri="{_NEXT}"/>', consumer[1])
    return whole_xml(code)


def convertible_java(code: str) -> tuple[str, list[str]]:
    """Returns Java that the other DSLs can express, and the classes that it must import.

    They name a processor as a bean and a class with its package, and XML has no handler without
    a route.
    """
    code = _NEW_PROCESSOR.sub(lambda found: f'.process("{found[1].lower()}{found[2]}")', code)
    if _JAVA_HANDLER.search(code) and "from(" not in code:
        code += f'\nfrom("{START}").to("{_NEXT}");'
    names = re.findall(r"(?<![\w.])([A-Z]\w*)\.class\b", code)
    return code, sorted(set(filter(None, map(qualified, names))))

"""The application's own XSLT stylesheets."""

import re
from collections.abc import Iterator

from kit.project.resources import find_resource
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_MARKER = rb"@[\w.-]+@|\$\{[\w.-]+\}"


@rule("invalid-stylesheet", Level.ERROR, only=["xslt", "xslt-saxon", "xj"])
def invalid_stylesheet(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A stylesheet isn't well-formed, or is wrong in every version of XSLT.

    It is a warning if the file has markers that the build may replace, such as `@name@`. A
    stylesheet that declares entities isn't checked, since kit never fetches or expands them.

    ```yaml
    - from: {uri: "direct:orders", steps: [to: "xslt:order.xsl"]}
    ```
    ```xml wrong file=order.xsl
    <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
      <xsl:template match="/"><xsl:valueof select="order/@id"/></xsl:template>
    </xsl:stylesheet>
    ```
    ```xml right file=order.xsl
    <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
      <xsl:template match="/"><xsl:value-of select="order/@id"/></xsl:template>
    </xsl:stylesheet>
    ```
    """
    name = endpoint.value_of("resourceUri")
    if name is None or semantics.contents.is_snippet or endpoint.value_of("uriResolver"):
        return

    if path := find_resource(semantics.application, name.value, semantics.in_tests(name)):
        from kit.semantics.xslt import stylesheet_fault

        if fault := stylesheet_fault(path):
            message = f"{quoted(path.name)} is invalid at line {fault.line}: {fault.cause}"
            is_filtered = semantics.application.build and re.search(_MARKER, path.read_bytes())
            level = Level.WARNING if is_filtered else None
            yield Finding(name, message, level=level, subject=name.value)

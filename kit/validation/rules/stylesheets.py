"""The application's own XSLT stylesheets."""

from collections.abc import Iterator

from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule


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
    if name is None or semantics.is_snippet or endpoint.value_of("uriResolver"):
        return

    path = semantics.resources.find(name.value, semantics.in_tests(name))
    if path and (found := semantics.resources.stylesheet_error(path)):
        error, may_be_filtered = found
        level = Level.WARNING if may_be_filtered else None
        message = f"{quoted(path.name)} is invalid at {error}"
        yield Finding(name, message, level=level, subject=name.value)

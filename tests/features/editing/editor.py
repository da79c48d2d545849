"""A project in an editor. `‸` marks the cursor in a file's text."""

from textwrap import dedent

from kit.features.editing.completion import completion_at
from kit.features.editing.hover import hover_at
from kit.features.editing.session import Session
from kit.maven.repositories import Repositories
from kit.project.binding import binding_request

CURSOR = "‸"


class Editor:
    """Writes the files, and opens the one with the cursor."""

    def __init__(self, folder, files, version="4.22.3", runtime=None):
        self.folder = folder
        self.session = Session(binding_request(runtime, version, None), Repositories())
        for name, content in files.items():
            path, text = folder / name, dedent(content).lstrip("\n")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.replace(CURSOR, "").encode())
            if CURSOR in text:
                self.type(name, text)

    def type(self, name, text):
        before = text.partition(CURSOR)[0].removeprefix("\ufeff").split("\n")
        self.path, self.position = self.folder / name, (len(before), len(before[-1]) + 1)
        self.session.set_text(self.path, text.replace(CURSOR, ""))

    @property
    def at(self):
        return self.session.document(self.path), *self.position

    def candidates(self):
        completion = completion_at(*self.at)
        return {each.name: each for each in completion.candidates} if completion else {}

    def accept(self, name):
        """Returns the cursor's line after the candidate was chosen."""
        span, chosen = completion_at(*self.at).span, self.candidates()[name]
        line = self.session.source(self.path).lines[span.line - 1]
        inserted = chosen.prefix + chosen.name + chosen.suffix + chosen.closing
        return (line[: span.column - 1] + inserted + line[span.end_column - 1 :]).strip()

    def hover(self):
        hover = hover_at(*self.at)
        return "\n".join((hover.title, *hover.lines, *hover.paragraphs)) if hover else ""

    def shown(self, spans):
        """Returns each span as the name of its file, its line and its text."""
        return [
            (
                span.path.name,
                span.line,
                self.session.source(span.path).lines[span.line - 1][
                    span.column - 1 : span.end_column - 1
                ],
            )
            for span in spans
        ]


def java(*statements, name="Routes", members="", base="RouteBuilder"):
    package = "builder.endpoint" if base == "EndpointRouteBuilder" else "builder"
    body = "".join(f"        {line}\n" for text in statements for line in text.split("\n"))
    return (
        f"import org.apache.camel.{package}.{base};\n"
        f"public class {name} extends {base} {{ {members}\n"
        f"    public void configure() {{\n{body}    }}\n}}\n"
    )


def xml(*lines, consumer="timer:tick"):
    body = "".join(f"    {line}\n" for line in lines)
    return f'<routes>\n  <route>\n    <from uri="{consumer}"/>\n{body}  </route>\n</routes>\n'

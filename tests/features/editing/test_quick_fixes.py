"""Each quick fix mends its finding, and changes nothing else."""

import pytest

from kit.features.editing.diagnostics import diagnostics_of
from kit.features.editing.quick_fixes import fix_all, fixes_for
from tests.features.editing.editor import Editor, java, xml
from tests.marked_projects import steps


def findings(editor):
    root = editor.session.root_of(editor.path)
    return root, diagnostics_of(editor.session, root)


def fixes(editor):
    root, found = findings(editor)
    return {it.title: it for each in found for it in fixes_for(editor.session, root, each, found)}


def apply(editor, fix):
    for path, text in editor.session.after(fix.edits).items():
        editor.session.set_text(path, text)
    return editor.session.texts[editor.path]


@pytest.mark.parametrize(
    ("name", "text", "title", "is_safe"),
    [
        ("a.camel.yaml", steps("- to: log:a?levle=INFO‸"), "Replace with 'level'", True),
        ("a.camel.xml", xml('<to uri="log:😀?levle=INFO"/>‸'), "Replace with 'level'", True),
        (
            "a.camel.yaml",
            steps("- to: direct:ordrs‸") + steps("- log: a", consumer="direct:orders"),
            "Replace with 'orders'",
            False,
        ),
        ("a.camel.yaml", steps("- to: direct:none‸"), "Ignore no-consumer on this line", False),
        ("a.camel.xml", xml('<to uri="direct:none"/>‸'), "Ignore no-consumer on this line", False),
        (
            "R.java",
            java('from("timer:a")\n.to("direct:none");‸'),
            "Ignore no-consumer on this line",
            False,
        ),
        (
            "application.properties",
            "camel.main.none=1‸",
            "Ignore unknown-option on this line",
            False,
        ),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_fix_leaves_no_finding(tmp_path, name, text, title, is_safe, line_end):
    editor = Editor(tmp_path, {name: text})
    editor.type(name, text.replace("\n", line_end))

    fix = fixes(editor)[title]
    fixed = apply(editor, fix)

    assert fix.is_safe == is_safe
    assert [each.message for each in findings(editor)[1]] == []
    assert "\n" not in text or fixed.count("\n") == fixed.count(line_end)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.camel.yaml", steps("- log:\n    message: |\n      a\n      ${bdy}‸")),
        ("a.camel.xml", xml("<to", '  uri="direct:none"/>‸')),
        ("a.camel.xml", xml("<setBody><simple>", "${bdy}‸</simple></setBody>")),
        ("R.java", java('from("timer:a").log("""\n${bdy}‸""");')),
    ],
)
def test_no_comment_is_put_inside_a_value(tmp_path, name, text):
    editor = Editor(tmp_path, {name: text})

    assert findings(editor)[1]
    assert [title for title in fixes(editor) if title.startswith("Ignore")] == []


def test_all_safe_fixes_of_a_file_are_one_edit(tmp_path):
    text = steps("- to: log:a?levle=INFO&shwoAll=true‸", "- to: direct:none")
    editor = Editor(tmp_path, {"a.camel.yaml": text})
    root, found = findings(editor)

    fixed = apply(editor, fix_all(editor.session, root, editor.path, found))

    assert fixed == steps("- to: log:a?level=INFO&showAll=true", "- to: direct:none")

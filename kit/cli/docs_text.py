"""Prints the results of the knowledge tools for a person."""

import sys
from textwrap import indent, shorten
from typing import Any

from kit.cli.catalog_text import example

Json = dict[str, Any]


def print_result(tool: str, result: Json) -> None:
    """Prints the answer on stdout, and notes about its limits on stderr."""
    _PRINTERS[tool](result)
    sys.stdout.flush()

    notes = []
    if mode := result.get("search_mode"):
        notes.append(f"Camel {result['binding']['camelVersion']}, ranked by {mode}")
    if "advisory_date" in result:
        date = result["advisory_date"] or "an unknown date"
        notes.append(f"Camel {result['binding']['camelVersion']}, advisories up to {date}")
    if reason := result.get("reason"):
        notes.append(f"{result['status'].lower().replace('_', ' ')}: {reason}")
    if candidates := result.get("candidates"):
        notes.append(f"Did you mean {', '.join(candidates)}?")
    if offset := result.get("next_offset"):
        notes.append(f"There is more: --offset {offset}")
    notes += [f"Missing: {each['source']} ({each['reason']})" for each in result.get("missing", ())]

    for note in notes:
        print(note, file=sys.stderr)


def _print_passages(result: Json) -> None:
    for number, hit in enumerate(result.get("results", ()), 1):
        label = " ".join(filter(None, (hit["doc_type"], hit["source_version"])))
        label += ", newer than the project" * hit.get("newer", False)
        print(f"{number}. {' > '.join((hit['title'], *hit['heading_path']))} ({label})")
        print(f"   {hit['url']}")

        lines = [line for line in hit["content"].splitlines() if line.strip()]
        print(indent("\n".join(lines + ["..."] * hit.get("truncated", False)), "   | "))
        if "example" in hit:
            print("   Example:", indent("\n".join(example(hit["example"])), "     "), sep="\n")
        for option in hit.get("options", ()):
            print(f"   Option: {': '.join(option.splitlines()[:2])}")
        if others := hit.get("other_sections"):
            print(f"   See also: {'; '.join(others)}")
        _print_lacking(hit, result, "   ")
        print()

    if sections := result.get("sections"):
        print(f"Sections: {'; '.join(sections)}")


def _print_lacking(text: Json, result: Json, margin: str) -> None:
    if names := text.get("not_in_version"):
        print(f"{margin}Not in Camel {result['binding']['camelVersion']}: {', '.join(names)}")


def _print_page(result: Json) -> None:
    if result.get("found"):
        print(f"# {result['title']}\n\n{result['url']}\n\n{result['content']}")
        _print_lacking(result, result, "\n")
    elif sections := result.get("sections"):
        print(f"Sections: {'; '.join(sections)}")


def _print_advisories(result: Json) -> None:
    for hit in result.get("results", ()):
        fix = f", fixed in {hit['first_fixed_version']}" if "first_fixed_version" in hit else ""
        reason = f" ({hit['reason']})" if "reason" in hit else ""
        print(f"{hit['erratum_id']} {hit['severity']}: {hit['verdict']}{reason}{fix}")
        print(f"   {hit['url']}")

        text = shorten(hit["section_title"], 160, placeholder=" ...")
        if result["total"] == 1:
            text = f"{hit['section_title']}\n{hit['affected_versions']}\n{hit['content']}"
        print(indent(text, "   | "), end="\n\n")


def _print_release(result: Json) -> None:
    labels = {"date": "released", "jdk": "Java", "eol": "end of life"}
    for release in result.get("releases", ()):
        facts = (f"{label} {release[key]}" for key, label in labels.items() if key in release)
        print(f"Camel {release['version']}: {', '.join(facts)}")
    for hit in result.get("results", ()):
        print(f"{hit['id']}  {hit['source_version']}  {hit['section_title']}: {hit['content']}")


def _print_issue(result: Json) -> None:
    for hit in result.get("results", ()):
        fixes = hit.get("fixed_in_versions") or filter(None, [hit.get("source_version")])
        facts = (hit["section_title"], hit.get("state"), *(f"fixed in {fix}" for fix in fixes))
        print(f"{hit['id']}: {', '.join(filter(None, facts))}\n   {hit['url']}")
        print(indent("\n".join(filter(None, (hit.get("title"), hit["content"]))), "   | "))


_PRINTERS = {
    "search": _print_passages,
    "component_info": _print_passages,
    "read": _print_page,
    "cve_search": _print_advisories,
    "release_info": _print_release,
    "jira_lookup": _print_issue,
}

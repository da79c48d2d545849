"""For each element of a version's YAML DSL, a file that uses it with all its options and parts."""

import json

from kit.catalog_data.entries import Kind
from kit.routes.shape_errors import Family
from kit.routes.yaml_dsl.grammar import LANGUAGES, STEPS, TOP_LEVEL, Holds, grammar_of
from tests.routes.catalogs import catalog_of

ONLY_IN_YAML = {"errorHandler", "transformers", "validators"}
CLAUSES = {"doCatch", "doFinally"}


def every_element(version):
    maker = Maker(catalog_of(version))
    grammar = maker.grammar

    def route(step):
        return {"from": {"uri": "direct:a", "steps": [step]}}

    for name, key in grammar[TOP_LEVEL].keys.items():
        if name not in ONLY_IN_YAML and name not in grammar[STEPS].keys:
            yield name, json.dumps([{name: maker.value(key)}])
    for name, key in grammar[STEPS].keys.items():
        if name not in CLAUSES:
            yield name, json.dumps([route({name: maker.value(key)})])

    for step, shape in [
        ("setBody", LANGUAGES),
        ("marshal", "MarshalDefinition"),
        ("loadBalance", "LoadBalanceDefinition"),
        ("resequence", "ResequenceDefinition"),
    ]:
        for name, key in grammar[shape].keys.items():
            if key.family and (step == "setBody" or key.family is not Family.EXPRESSION):
                yield f"{step} {name}", json.dumps([route({step: {name: maker.value(key)}})])


class Maker:
    def __init__(self, catalog):
        self.catalog = catalog
        self.grammar = grammar_of(catalog)
        self.within = []

    def value(self, key):
        match key.holds:
            case Holds.TEXTS:
                return ["a", "b"]
            case Holds.PROPERTIES:
                return {"0": "a"} if key.step == "constructors" else {"a": {"b": "c"}, "d": "e"}
            case Holds.ENTRIES if key.shape == STEPS:
                return [{"log": "a"}]
            case Holds.ENTRIES | Holds.WRAPPERS:
                name, inner = next(iter(self.grammar[key.shape].keys.items()))
                return [{name: self.value(inner)}]
            case Holds.CHILDREN:
                return [self.map(key)]
            case Holds.WRAPPER:
                return {"simple": "a"}
        return self.map(key)

    def map(self, owner):
        shape = self.grammar[owner.shape]
        found, chosen = {}, set()
        self.within.append(owner.shape)
        for name, key in shape.keys.items():
            if key.shape in self.within and key.holds is not Holds.ENTRIES:
                continue
            if key.holds in (Holds.TEXT, Holds.VALUE):
                found[name] = self.text(owner.step, name)
            elif key.family:
                is_wanted = name == "simple" or key.family is not Family.EXPRESSION
                if is_wanted and key.family not in chosen:
                    found[name] = self.value(key)
                    chosen.add(key.family)
            elif key.holds is Holds.WRAPPER:
                if key.shape == LANGUAGES and "simple" not in shape.keys:
                    found[name] = self.value(key)
            elif key.holds is not Holds.PARAMETERS:
                found[name] = self.value(key)
        self.within.pop()

        if "onFallback" in found:
            found["onFallback"] = found.pop("onFallback")
        if owner.step == "routeTemplate":
            found.pop("route", None)
        return found

    def text(self, step, name):
        model = self.catalog.entry(Kind.MODEL, step)
        option = model and model.options.get(name)
        if option and option.enum:
            return option.enum[0]
        if option and option.type == "boolean":
            return "true"
        if step == "namespace":
            return "a"
        return "log:a" if name.lower().endswith("uri") else "1"

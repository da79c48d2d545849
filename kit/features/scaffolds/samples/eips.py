"""What each EIP does to the sample message."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import partial

from kit.catalog_data.schemes import ROUTING_EIPS
from kit.features.scaffolds.samples import data_formats
from kit.features.scaffolds.samples.handlers import Handlers
from kit.features.scaffolds.samples.java_statements import exception_name
from kit.features.scaffolds.samples.message import UNKNOWN, Message, Value, joined
from kit.features.scaffolds.samples.run import Stopped, Thrown
from kit.features.scaffolds.samples.sample import Format, Sample
from kit.features.scaffolds.samples.texts import items_of
from kit.routes.effects import PART_OF_ACCESSOR, Part
from kit.routes.java_code.steps import call_at
from kit.routes.java_dsl.members import arguments_of
from kit.routes.java_dsl.origins import origin
from kit.routes.model import Step
from kit.routes.walk import Visit, is_set_to
from kit.semantics.java_types.sources import open_file
from kit.sources.text import COMPUTED

_PASSING = {"pipeline", "step", "threads", "transacted", "policy", "delay", "throttle", "saga"}
_PASSING |= {"resequence", "setHeaders", "setVariables", "idempotentConsumer", "circuitBreaker"}
_THROWING = ("throwException", "rollback")
_MAX_GROUP = 5


class Eips(Handlers):
    sendings = 1
    """How often the test must send its message to fill the group of an aggregator."""

    def follow(self, visit: Visit, message: Message) -> None:
        step, name = visit.step, visit.step.name
        if changed := re.fullmatch(
            r"(set|remove|convert)(Body|Header|Property|Variable)(To)?", name
        ):
            self._change(step, changed[1], PART_OF_ACCESSOR[changed[2]], message)
        elif name in _PASSING:
            key = self.expression(step, message)
            if name == "idempotentConsumer":
                self.run.keys += _samples_in(key)
            is_known = name != "idempotentConsumer" or any(it.name for it in self.run.keys)
            with self.run.unsure(not is_known):
                self.follow_all(step.children, message)
        elif name in ROUTING_EIPS:
            self._route(visit, message)
        elif name in ("to", "toD", "poll", "kamelet"):
            self._to(step, message)
        else:
            follow = getattr(self, f"_{re.sub('(?=[A-Z])', '_', name).lower()}_step", self._unknown)
            follow(visit, message)

    def _unknown(self, visit: Visit, message: Message) -> None:
        self.expression(visit.step, message)
        message.loosen()
        self.run.is_sure &= visit.step.name != "sample"
        self.run.perhaps(message, [partial(self.follow_all, visit.step.children), Message.loosen])

    def _change(self, step: Step, verb: str, part: Part, message: Message) -> None:
        name = _option(step, "name")
        value = self.expression(step, message) if verb == "set" else UNKNOWN
        if verb == "convert":
            value = self.languages.converted(message.get(part, name), _option(step, "type"))
            name = _option(step, "toName") or name
        if re.search(f"[{{{COMPUTED}]", name):
            message.loosen()
        else:
            message.set(part, name, value)

    def _transform_step(self, visit: Visit, message: Message) -> None:
        message.body = self.expression(visit.step, message)

    def _remove_headers_step(self, visit: Visit, message: Message) -> None:
        pattern, earlier = _option(visit.step, "pattern").lower(), message.sent_header
        is_exact = re.fullmatch(r"[\w-]*\*?", pattern) and len(visit.step.options) == 1
        is_exact = is_exact and not visit.file.is_compiled

        def after(name: str, value: Value) -> Value:
            is_kept = re.fullmatch(r"[\w-]*\*?", pattern) and not fnmatchcase(name.lower(), pattern)
            return value if is_kept else UNKNOWN if is_exact else value.loosened()

        for (part, name), value in list(message.named.items()):
            message.set(part, name, after(name, value) if part is Part.HEADER else value)
        message.sent_header = lambda name: after(name, earlier(name))
        message.has_senders_headers &= pattern != "*"

    def _remove_properties_step(self, visit: Visit, message: Message) -> None:
        for (part, name), value in list(message.named.items()):
            message.set(part, name, value.loosened() if part is Part.PROPERTY else value)

    def _log_step(self, visit: Visit, message: Message) -> None:
        self.languages.simple(_option(visit.step, "message"), message)

    def _set_exchange_pattern_step(self, visit: Visit, message: Message) -> None:
        message.expects_reply = _option(visit.step, "pattern") == "InOut"

    def _process_step(self, visit: Visit, message: Message) -> None:
        self.code.process(visit, message)

    def _bean_step(self, visit: Visit, message: Message) -> None:
        message.body = self.code.bean(visit, message) or message.body

    def _unmarshal_step(self, visit: Visit, message: Message) -> None:
        format = data_formats.format_of(visit, self.types)
        self.run.is_guess |= format is None or format.name != "json"
        if format and format.name in ("json", "jaxb", "jacksonXml"):
            self.run.try_malformed(id(visit.step), message.body, "Exception")
        message.body = data_formats.unmarshalled(message.body, format, self.types)
        self.code.construct(message.body)
        self._with_variables(visit.step, message)

    def _marshal_step(self, visit: Visit, message: Message) -> None:
        format = data_formats.format_of(visit, self.types)
        message.body = data_formats.marshalled(message.body, format)
        self.run.is_guess |= format is None or format.name != "json"
        message.set(Part.HEADER, "Content-Type", UNKNOWN)
        if format is None or format.name.endswith("File"):
            message.loosen()
        self._with_variables(visit.step, message)

    def _with_variables(self, step: Step, message: Message) -> None:
        if any(each.startswith("variable") for each in step.options):
            message.loosen()

    def _claim_check_step(self, visit: Visit, message: Message) -> None:
        key = f"claim check {_option(visit.step, 'key')}"
        if _option(visit.step, "operation") in ("Set", "Push"):
            message.set(Part.PROPERTY, key, message.body)
        else:
            message.body = message.get(Part.PROPERTY, key)
            message.loosen()

    def _stop_step(self, visit: Visit, message: Message) -> None:
        raise Stopped

    def _rollback_step(self, visit: Visit, message: Message) -> None:
        is_marked = any(each.startswith("markRollback") for each in visit.step.options)
        raise Stopped if is_marked else Thrown("RollbackExchangeException")

    def _throw_exception_step(self, visit: Visit, message: Message) -> None:
        self.languages.simple(_option(visit.step, "message"), message)
        name = re.split(r"[.$]", _option(visit.step, "exceptionType"))[-1]
        file = None if name else open_file(visit.step.at.source.path, self.isolation.semantics)
        if file and (call := call_at(visit.step.at, file)) and (given := arguments_of(call)):
            name = exception_name(*origin(*given[0]))
        raise Thrown(name if name.isidentifier() else "Exception")

    def _validate_step(self, visit: Visit, message: Message) -> None:
        test = partial(self.expression, visit.step, message, "predicate")
        if self.run.choose(id(visit.step), [test], [False, True]) == [1]:
            raise Thrown("PredicateValidationException")

    def _choice_step(self, visit: Visit, message: Message) -> None:
        whens = [each for each in visit.step.children if each.name == "when"]
        last = next((each for each in visit.step.children if each.name == "otherwise"), None)
        self._branch(visit.step, whens, last, message)

    def _filter_step(self, visit: Visit, message: Message) -> None:
        self._branch(visit.step, [visit.step], None, message)

    def _branch(self, fork: Step, whens: list[Step], last: Step | None, message: Message) -> None:
        blocks = [*(each.children for each in whens), last.children if last else ()]
        tests = [partial(self.expression, each, message, "predicate") for each in whens]
        throwing = [any(it.name in _THROWING for it in each) for each in blocks]
        chosen = self.run.choose(id(fork), tests, throwing)
        self.run.perhaps(message, [partial(self.follow_all, blocks[at]) for at in chosen])

    def _load_balance_step(self, visit: Visit, message: Message) -> None:
        targets = filter(self.is_step, visit.step.children)
        doubted = self.run.is_doubtful
        self.run.perhaps(
            message, [*(partial(self.follow_all, [it]) for it in targets), Message.loosen]
        )
        self.run.is_doubtful = doubted

    def _loop_step(self, visit: Visit, message: Message) -> None:
        is_while = is_set_to(visit.step, "doWhile", "true")
        count = self.expression(visit.step, message, "predicate" if is_while else "value")
        if count.sample and not is_while:
            count.sample.is_numeric = True
        if is_while:
            count.steer(True)
        message.loosen()
        with self.run.unsure():
            self.follow_all(visit.step.children, message)
        if is_while:
            # A mock must give the answer that ends the loop.
            self.expression(visit.step, message, "predicate").steer(False)
        message.loosen()

    def _to(self, step: Step, message: Message, holder: Step | None = None) -> None:
        options = (holder or step).options
        if (endpoint := self.isolation.endpoint_of(step)) is None:
            message.loosen()
            return
        body, pattern = message.body, message.expects_reply
        given = options.get("pattern") or endpoint.value_of("exchangePattern")
        message.expects_reply = given.value == "InOut" if given else pattern
        if "variableSend" in options:
            message.body = message.get(Part.VARIABLE, options["variableSend"].value)
        self.send(endpoint, message)
        message.expects_reply = pattern
        if "variableReceive" in options:
            message.set(Part.VARIABLE, options["variableReceive"].value, message.body)
            message.body = body
        if "variableSend" in options:
            message.loosen()
        elif "variableReceive" in options:
            message.loosen_headers()

    def _wire_tap_step(self, visit: Visit, message: Message) -> None:
        copy = message.copy()
        copy.expects_reply = False
        if "onPrepare" in visit.step.options:
            copy.loosen()
        if sample := copy.body.sample:
            # The route goes on in another thread, and may change the object that both have.
            copy.body = copy.body if sample.is_plain or sample.content else copy.body.loosened()
        self.apart(partial(self._to, visit.step, copy), visit, copy)

    def _enrich_step(self, visit: Visit, message: Message) -> None:
        step, reply = visit.step, message.copy()
        reply.expects_reply = True
        language = next((it for it in step.children if self.isolation.endpoint_of(it)), None)
        if language:
            self._to(language, reply, step)
        else:
            self.send_to_any(step, self.expression(step, message), reply)
        reply.expects_reply = message.expects_reply
        if "aggregationStrategy" in step.options:
            reply = self.code.aggregated(visit, message, [reply])
        elif step.name == "pollEnrich":
            reply.body, body = UNKNOWN, reply.body
            reply.loosen()
            reply.body = body
        message.become(reply)

    _poll_enrich_step = _enrich_step

    def _route(self, visit: Visit, message: Message) -> None:
        step = visit.step
        target = self.expression(step, message)
        separator = _option(step, "delimiter") or _option(step, "uriDelimiter") or ","
        sends: list[Callable[[Message], object]] = [partial(self.send_to_any, step, target)]
        if target.constant is not None:
            addresses = (each.strip() for each in target.constant.split(separator))
            sends = [partial(self.send_to_address, each) for each in addresses]

        if step.name == "recipientList":
            self._fan_out(visit, sends, message)
        else:
            for each in sends:
                each(message)
        if target.constant is None or step.name == "dynamicRouter":
            message.loosen()

    def _multicast_step(self, visit: Visit, message: Message) -> None:
        targets = filter(self.is_step, visit.step.children)
        self._fan_out(visit, [partial(self.follow_all, [each]) for each in targets], message)

    def _fan_out(
        self, visit: Visit, sends: Sequence[Callable[[Message], object]], message: Message
    ) -> None:
        copies = [message.copy() for _ in sends]
        for send, copy in zip(sends, copies, strict=True):
            self._in_part(visit, send, copy)
        if copies and "aggregationStrategy" in visit.step.options:
            self._merge(visit, copies, message)
        elif copies:
            message.become(copies[-1])

    def _in_part(self, visit: Visit, follow: Callable[[Message], object], part: Message) -> None:
        if "onPrepare" in visit.step.options:
            part.loosen()
        try:
            follow(part)
        except Stopped:
            # Whether this also stops the whole depends on the strategy.
            self.run.is_sure = False

    def _merge(self, visit: Visit, parts: list[Message], message: Message) -> None:
        merged = self.code.aggregated(visit, None, parts)
        if (
            is_set_to(visit.step, "streaming", "true")
            and "parallelProcessing" in visit.step.options
        ):
            merged.loosen()
        if "original" in self.code.strategy_name(visit):
            merged = message.copy()
            merged.loosen()
        message.become(merged)

    def _split_step(self, visit: Visit, message: Message) -> None:
        step, part = visit.step, message.copy()
        whole = self.expression(step, message, "split")
        is_item = any(each.name in ("tokenize", "xpath", "xquery") for each in step.children)
        sample = whole.sample
        if not is_item and sample and sample.is_plain and (whole.is_text or not whole.is_parsed):
            # Camel splits text at its commas.
            whole = whole.parsed(Format("separated", _option(step, "delimiter") or ","))
        part.body = whole if is_item else whole.each()
        if whole.sample and whole.sample.items and not whole.sample.items[0].java_class:
            part.body = part.body._replace(is_parsed=sample is whole.sample and part.body.is_parsed)

        with self.run.unsure(not part.body.is_exact):
            self._in_part(visit, partial(self.follow_all, step.children), part)
        if "aggregationStrategy" in step.options:
            count = len(items_of(whole.sample)) if whole.sample and not is_item else 2
            self._merge(visit, [part.copy() for _ in range(count or 2)], message)
            if not (self.run.is_sure and whole.is_exact and count) or is_item:
                message.loosen()

    def _aggregate_step(self, visit: Visit, message: Message) -> None:
        step = visit.step
        for each in step.children:
            if each.name.startswith(("correlation", "completion")):
                value = self.expression(each, message)
                if each.name == "completionPredicate":
                    value.steer(False)
                    continue
                self.run.correlations += _samples_in(value)
                if value.sample:
                    value.sample.insist_on_value()
                    value.sample.is_numeric |= each.name.startswith("completion")
        size = self.resolved(_option(step, "completionSize"))
        self.sendings = max(self.sendings, min(int(size), _MAX_GROUP) if size.isdigit() else 2)

        group = self.code.aggregated(visit, None, [message.copy(), message.copy()])
        group.join(message)
        group.body = self.code.aggregated(visit, None, [message.copy()]).body.loosened()
        may_drop = any(each.startswith("discardOn") for each in step.options)
        with self.run.unsure(may_drop):
            self.apart(partial(self.follow_all, step.children, group), visit, group)


def _samples_in(value: Value) -> list[Sample]:
    return [each for each in joined([value]).parts if isinstance(each, Sample)]


def _option(step: Step, name: str) -> str:
    return step.options[name].value if name in step.options else ""

"""Follows the sample message through the steps of the routes."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from kit.catalog_data.message_effects import CALLING_CODE
from kit.catalog_data.schemes import IN_MEMORY
from kit.features.scaffolds.isolation import Consumer, Isolation, is_plain, with_parameters
from kit.features.scaffolds.samples import answers
from kit.features.scaffolds.samples.classes import TypesWithCode
from kit.features.scaffolds.samples.code_steps import CodeSteps
from kit.features.scaffolds.samples.java_expressions import Code
from kit.features.scaffolds.samples.languages import PLACEHOLDER, Languages
from kit.features.scaffolds.samples.message import UNKNOWN, Message, Value
from kit.features.scaffolds.samples.run import Run, Sent, Stopped, Thrown
from kit.features.scaffolds.samples.sample import Sample
from kit.routes.model import JAVA_CODE, Step
from kit.routes.walk import Role, Visit, is_language, is_set_to
from kit.secrets.masking import masked
from kit.secrets.names import is_plainly_harmless, is_secret_name
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.reads import PARTS
from kit.sources.text import COMPUTED

_MAX_CALL_DEPTH = 25
_MAX_TARGETS = 12
_PLAIN_LANGUAGES = ("simple", "constant", "tokenize", *PARTS)

# After a handler has taken the failure of a part, the route may go on.
_GOING_ON = ("split", "multicast", "recipientList")


class Follower:
    """Calls routes and endpoints, and evaluates expressions. Its subclasses add the steps."""

    def __init__(self, isolation: Isolation, run: Run, start: Visit) -> None:
        self.isolation, self.run = isolation, run
        self.types = TypesWithCode(isolation.semantics, start.step.at)
        self.languages = Languages(run, self.types, self._with_parameters, self.resolved)
        self.languages.addresses = [
            it.address
            for it in isolation.consumers
            if it.is_in_memory and COMPUTED not in it.address
        ]
        code = Code(run, self.types, self.languages, self.send_to_address)
        self.code = CodeSteps(code, self.types, self.languages)
        self.types.by_converter = self.code.by_converter
        self.types.by_method = self.code.by_method

        self.entered: list[Consumer] = []
        self.steps: list[Step] = []
        """All steps that the message may get to."""

        self._calls: list[Consumer] = []
        self._current = start

    def follow(self, visit: Visit, message: Message) -> None:
        raise NotImplementedError

    def handle(self, thrown: Thrown, route: Visit, message: Message) -> None:
        """Follows the error handlers. Raises Stopped or the exception, unless the route goes on."""
        raise NotImplementedError

    def follow_all(self, steps: Sequence[Step], message: Message) -> None:
        for at, step in enumerate(steps):
            visit = self.isolation.visit_of(step)
            if not self.is_step(step) or is_set_to(step, "disabled", "true"):
                continue
            if not self.run.has_time():
                self.run.is_sure = False
                return
            self._current = visit
            self.steps.append(step)
            self.run.sources[step.at.source] = None
            branch = partial(self.follow, visit)
            try:
                self.run.perhaps(message, [branch, *[lambda _: None] * visit.disabled])
            except Thrown:
                if step.name in _GOING_ON or self.isolation.named("continued"):
                    with self.run.unsure():
                        self.follow_all(steps[at + 1 :], message.copy())
                raise
            self.run.is_lost |= message.is_changed

    def is_step(self, step: Step) -> bool:
        model = self.isolation.visit_of(step).model
        is_part = step.name.startswith(("on", "intercept", "when", "otherwise", "doCatch", "doFin"))
        return model is not None and "disabled" in model.options and not is_part

    def resolved(self, text: str) -> str:
        """Replaces the placeholders that have one value, which is no secret."""
        return PLACEHOLDER.sub(lambda it: self._property(it[0]), self._with_parameters(text))

    def _with_parameters(self, text: str) -> str:
        return with_parameters(text, self._calls[-1].parameters) if self._calls else text

    def _property(self, placeholder: str) -> str:
        at = self._current.step.at.becomes(placeholder)
        values = {it.text.value for it in self.isolation.semantics.resolve(at, self._current)}
        value = values.pop() if len(values) == 1 else COMPUTED
        is_secret = is_secret_name(placeholder.strip("{}").partition(":")[0])
        is_hidden = (is_secret and not is_plainly_harmless(value)) or masked(value) != value
        return placeholder if COMPUTED in value or is_hidden else value

    def expression(self, holder: Step, message: Message, use: str = "value") -> Value:
        """Evaluates the language in a step. `use` is `predicate`, `split` or `value`."""
        for step in holder.children:
            visit = self.isolation.visit_of(step)
            if step.name == JAVA_CODE:
                value = self.code.expression(step.at, message)
            elif step.name == "method":
                value = self.code.bean(visit, message) or UNKNOWN
            elif is_language(visit.model):
                value = self.languages.value(step, message, use)
                self.run.is_lost |= step.name not in _PLAIN_LANGUAGES
            else:
                continue
            return value
        return UNKNOWN

    def enter(self, consumer: Consumer, message: Message) -> None:
        if self._is_within(consumer) or len(self._calls) > _MAX_CALL_DEPTH:
            message.loosen()
            return
        self.entered.append(consumer)
        self._calls.append(consumer)
        try:
            self.follow_all(consumer.route.step.children, message)
        finally:
            self._calls.pop()

    def _is_within(self, consumer: Consumer) -> bool:
        return any(each is consumer for each in self._calls)

    def apart(self, follow: Callable[[], object], route: Visit, message: Message) -> bool:
        """Follows an exchange of its own. Returns whether its message is known at the end."""
        was_sure = self.run.is_sure
        try:
            try:
                follow()
            except Thrown as thrown:
                if not self.run.is_sure:
                    raise
                self.handle(thrown, route, message)
        except Stopped:
            pass
        except Thrown as again:
            self.run.is_doubtful |= not self.run.failures
            self.run.failures += [again.name] * bool(self.run.failures)
            self.run.is_sure = False
        is_sure, self.run.is_sure = self.run.is_sure, was_sure
        return is_sure

    def send(self, endpoint: BoundEndpoint, message: Message) -> None:
        isolation, step = self.isolation, endpoint.endpoint.visit.step
        address, name = isolation.address(endpoint), endpoint.component and endpoint.component.name
        written = endpoint.endpoint.uri.value
        is_computed = endpoint.endpoint.dynamic and "${" in written
        target = self.languages.simple(self.resolved(written), message) if is_computed else UNKNOWN

        if mock := isolation.mock_of(endpoint):
            others = (it for it in isolation.mocks if it.endpoint.scheme == endpoint.scheme)
            may_be_other = is_computed and any(it.uri != mock for it in others)
            if endpoint.endpoint.role is not Role.CONSUMER and not may_be_other:
                self.record(mock, message)
            answers.answer(endpoint, mock, message, self.run, self.types, self.languages)
        elif name in IN_MEMORY and endpoint.endpoint.role is not Role.CONSUMER:
            if is_computed and COMPUTED in address:
                self.send_to_any(step, target, message)
            else:
                waits = endpoint.value_of("waitForTaskToComplete")
                address = (
                    self.resolved(written).partition("?")[0] if COMPUTED in address else address
                )
                self.send_to_address(address, message, waits.value if waits else "")
        elif name in ("mock", "log"):
            if re.fullmatch(r"\w+:[\w.-]+", address) and is_plain(address):
                self.record(address, message)
        elif name in CALLING_CODE:
            message.body = (
                self.code.bean(endpoint.endpoint.visit, message, endpoint) or message.body
            )
        elif endpoint.component is None:
            self.send_to_any(step, target, message)
        else:
            self.run.is_lost = True
            answers.transform(endpoint, message, self.run, self.types)

    def record(self, to: str, message: Message) -> None:
        if self.run.is_sure:
            self.run.sent.append(Sent(to, message.body))

    def send_to_address(self, address: str, message: Message, waits: str = "") -> None:
        address = address.partition("?")[0]
        consumers = [each for each in self.isolation.consumers if each.address == address]
        is_known = bool(consumers)
        for each in () if is_known else self.isolation.consumers:
            pattern = ".*".join(map(re.escape, each.address.split(COMPUTED)))
            consumers += [each] * bool(COMPUTED in each.address and re.fullmatch(pattern, address))

        is_waiting = waits == "Always" or (message.expects_reply and waits != "Never")
        if re.fullmatch(r"(mock|log):[\w.-]+", address):
            self.record(address, message)
        elif address.startswith("direct:") and address in self.isolation.methods:
            annotation = self.isolation.methods[address].step.at
            message.body = self.code.consume(annotation, self._current, message) or message.body
        elif not consumers or not consumers[0].is_in_memory:
            message.loosen()
        elif address.startswith("direct:") or (is_waiting and len(consumers) == 1):
            branches = [partial(self.enter, each) for each in consumers]
            self.run.perhaps(message, branches + [Message.loosen] * (not is_known))
        else:
            for each in consumers:
                copy = message.copy()
                self.apart(partial(self.enter, each, copy), each.route, copy)

    def send_to_any(self, step: Step, target: Value, message: Message) -> None:
        """Follows a computed address, and makes it one of the routes' if the sample decides it."""
        if target.constant is not None:
            self.send_to_address(target.constant.strip(), message)
            return

        fixed = [it.allowed[0] if isinstance(it, Sample) and it.allowed and not it.name else it
                 for it in target.parts]  # fmt: skip
        open_parts = [each for each in fixed if not isinstance(each, str)]
        for each in filter(None, (target.sample, *open_parts)):
            if isinstance(each, Sample):
                each.is_inspected = True
        pattern = "".join(re.escape(it) if isinstance(it, str) else "(.*)" for it in fixed)
        addresses = [
            it.address
            for it in self.isolation.consumers
            if it.is_in_memory and not self._is_within(it)
        ]
        if pattern == "(.*)":
            addresses = self._likely(addresses, is_free=bool(target.sample and target.sample.name))
        matches = list(filter(None, (re.fullmatch(pattern, each) for each in addresses)))
        if (
            matches
            and len(open_parts) == 1
            and isinstance(decisive := open_parts[0], Sample)
            and decisive.name
        ):
            value = Value(decisive, (decisive,))
            tests = [partial(value.compared, "==", each[1]) for each in matches]
            chosen = self.run.choose(id(step), tests, [*[False] * len(tests), True])
            self.run.is_doubtful |= chosen == [len(tests)]
            matches = [matches[at] for at in chosen if at < len(matches)]
            if len(chosen) == len(matches) == 1:
                self.send_to_address(matches[0][0], message)
                return
        elif target.sample and matches:
            target.sample.prefer(matches[0][0])
        likely = matches if len(matches) <= _MAX_TARGETS else []
        sends = [partial(self.send_to_address, each[0]) for each in likely]
        self.run.perhaps(message, [*sends, Message.loosen])

    def _likely(self, addresses: list[str], is_free: bool) -> list[str]:
        """Returns the addresses that code on the way names, or else those that no step calls."""
        texts = self.run.texts
        named = [it for it in addresses if any(it in each for each in texts)]
        starts = [each for each in texts if ":" in each]
        begun = [it for it in addresses if it.startswith(tuple(starts))]
        ended = [it for it in begun if any(it.removeprefix(each) in texts for each in starts)]
        uncalled = [each for each in addresses if each not in self.isolation.called]
        return named + ended or [each for each in uncalled if is_free or each in begun]

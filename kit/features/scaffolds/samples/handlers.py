"""Follows a failed sample message into `doCatch`, `onException` and the error handlers."""

import re
from functools import partial

from kit.features.scaffolds.samples.follower import Follower
from kit.features.scaffolds.samples.message import Message
from kit.features.scaffolds.samples.run import Stopped, Thrown
from kit.routes.model import Step
from kit.routes.walk import Visit

_COPYING = {"split", "multicast", "enrich", "wireTap", "aggregate", "recipientList", "doTry"}
_GENERAL_EXCEPTIONS = ("Exception", "Throwable")


class Handlers(Follower):
    def _do_try_step(self, visit: Visit, message: Message) -> None:
        children = visit.step.children
        try:
            self.follow_all(children, message)
        except Thrown as thrown:
            catches = [each for each in children if each.name == "doCatch"]
            if not self.run.is_sure or not catches:
                raise
            self._follow_handlers(thrown, catches, message)
        finally:
            for each in children:
                if each.name == "doFinally":
                    self.follow_all(each.children, message)

    def handle(self, thrown: Thrown, route: Visit, message: Message) -> None:
        handlers = [each.step for each in self.isolation.named("onException")]
        self.run.is_guess |= any(each.options for each in handlers)
        if taker := self._only_taker(thrown, handlers):
            self.run.failures.append(thrown.name)
            self.follow_all(taker.children, message)
            raise Stopped

        self.run.is_sure = False
        self._follow_handlers(thrown, handlers, message)
        for each in self.isolation.endpoints:
            if each.endpoint.visit.step.name in ("deadLetterChannel", "errorHandler"):
                with self.run.unsure():
                    self.send(each, message.copy())
        raise Stopped

    def _only_taker(self, thrown: Thrown, handlers: list[Step]) -> Step | None:
        """Returns the onException that is certain to end the whole exchange."""
        exact = [each for each in handlers if thrown.name in _caught_by(each)]
        general = [it for it in handlers if len(handlers) == 1 and _catches(it, thrown)]
        if len(takers := exact or general) != 1 or (exact and thrown.name == "Exception"):
            return None
        taker = self.isolation.visit_of(takers[0])
        flags = (
            it.value
            for each in taker.step.children
            if each.name == "handled"
            for it in each.children
        )
        is_handled = [each.value for each in flags if each] == ["true"]
        is_plain = _catches(taker.step, thrown) and not taker.step.options and not taker.parent
        is_near = all(each.route.file is taker.file for each in self.entered)
        is_whole = _COPYING.isdisjoint(each.name for each in self.steps)
        is_only = not self.isolation.named("errorHandler") and len(taker.file.builders) < 2
        return taker.step if is_handled and is_plain and is_near and is_whole and is_only else None

    def _follow_handlers(self, thrown: Thrown, handlers: list[Step], message: Message) -> None:
        self.run.failures.append(thrown.name)

        branches = [partial(self.follow_all, each.children) for each in handlers]
        if handlers and _catches(handlers[0], thrown) and self.run.is_sure:
            branches[0](message)
        else:
            self.run.is_sure = False
            self.run.perhaps(message, [*branches, Message.loosen])


def _caught_by(handler: Step) -> set[str]:
    types = (each.value for each in handler.children if each.name == "exception")
    return {re.split(r"[.$]", each.value)[-1] for each in types if each}


def _catches(handler: Step, thrown: Thrown) -> bool:
    is_plain = all(each.name != "onWhen" for each in handler.children)
    return is_plain and not _caught_by(handler).isdisjoint((thrown.name, *_GENERAL_EXCEPTIONS))

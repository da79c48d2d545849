"""Chooses the variations that a test sends to one entry, and puts them into batches."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice, zip_longest
from typing import NamedTuple

from kit.catalog_data.message_effects import HTTP_SERVERS
from kit.catalog_data.schemes import CLOCKS, ROUTING_EIPS
from kit.features.scaffolds.attempts import HANDLERS, Attempt
from kit.features.scaffolds.entries import Entry
from kit.features.scaffolds.payloads import Inputs, Payload, inputs_of
from kit.features.scaffolds.samples.texts import Failure
from kit.features.scaffolds.variations import Limits, Values, Variations
from kit.features.scaffolds.vocabulary import Vocabulary

_MOST, _MOST_IF_UNDERSTOOD, _MOST_IF_SLOW = 18, 10, 3
_MAX_TRIED = 200
_GROUP = 5
_ENDLESS_RETRIES = re.compile(r"(?i)maximum-?Redeliveries\W{1,3}-\d|retryWhile")
_REFUSED = Failure('new java.net.ConnectException("refused")')
_NOT_FOUND = Failure(
    'new org.apache.camel.http.base.HttpOperationFailedException("", 404, "", null, null, "none")'
)


class Batch(NamedTuple):
    """Messages for which the mocks have the same answers."""

    entry: Entry
    answers: dict[str, list[Payload]]
    messages: list[Payload]
    is_group: bool
    """An aggregator or a resequencer must get these together."""


def batches(
    chosen: list[Attempt],
    others: list[Attempt],
    vocabulary: Vocabulary,
    room: int,
    numbers: Iterator[int],
) -> Iterator[Batch]:
    """`chosen` have a test of their own. `numbers` gives keys that no earlier message had."""
    first, is_guess = chosen[0], any(each.is_guess for each in chosen)
    is_slow = "sleep(" in vocabulary.text or any(it.passes("delay", "throttle") for it in chosen)
    most = _MOST_IF_SLOW if is_slow else _MOST if is_guess else _MOST_IF_UNDERSTOOD
    if _ENDLESS_RETRIES.search(vocabulary.text):
        # A message that fails might never come back.
        most, others = 0, []

    bases = [each for each in chosen if not each.run.failures] or chosen
    limits = _limits(chosen, vocabulary, is_slow)
    kinds = [_varied(each, vocabulary, limits, is_guess, numbers) for each in bases]
    kinds += [map(inputs_of, others), _unusual(first, vocabulary)]
    tried = islice(filter(None, chain.from_iterable(zip_longest(*kinds))), _MAX_TRIED)

    known = [inputs_of(each) for each in chosen]
    new = {repr(each): each for each in tried if repr(each) not in map(repr, known)}
    found = list(new.values())[: min(most, max(room, _MOST_IF_SLOW))]
    is_group = any(each.passes("aggregate", "resequence") for each in chosen)
    if is_guess or is_group or first.run.keys or first.entry.scheme in CLOCKS:
        # An application that remembers earlier messages may treat this one differently now.
        found[:0] = [inputs_of(bases[0])] * (1 + is_group)

    found.sort(key=lambda each: (each.answers != known[0].answers, repr(each.answers)))
    for answers, same in groupby(found, lambda each: each.answers):
        messages = [each.message for each in same]
        size = _GROUP if is_group else len(messages)
        for at in range(0, len(messages), size):
            yield Batch(first.entry, answers, messages[at : at + size], is_group)


def _limits(attempts: list[Attempt], vocabulary: Vocabulary, is_slow: bool) -> Limits:
    loops = any(each.passes("loop", "dynamicRouter") for each in attempts)
    counts = is_slow or any(each.passes("loop") for each in attempts)
    may_not_end = loops or re.search(r"\bwhile ?\(|[*/]= ", vocabulary.text)

    # A request to a queue that nobody reads waits for its timeout.
    endpoints = attempts[0].eips.isolation.endpoints
    queues = [each.endpoint.dynamic for each in endpoints if each.scheme == "seda"]
    may_wait = any(queues) or (queues and any(each.passes(*ROUTING_EIPS) for each in attempts))
    return Limits(2 if may_not_end else -1000, 20 if counts else 10**7, not may_wait)


def _varied(
    attempt: Attempt, vocabulary: Vocabulary, limits: Limits, is_guess: bool, numbers: Iterator[int]
) -> Iterator[Inputs]:
    variations, run = Variations(attempt, vocabulary, limits), attempt.run
    all_values: Iterator[Values] = chain([variations.along_the_path()], variations.others(is_guess))
    for turn, values in enumerate(all_values):
        for at, leaf in enumerate(variations.leaves):
            if leaf in run.correlations and turn != 1:
                values.pop(at, None)
            elif leaf in run.keys and at not in values and (leaf.value or "").isdigit():
                values[at] = str(100 + next(numbers))
        yield inputs_of(attempt, variations.varied(values, as_text=turn % 2 == 0))


def _unusual(attempt: Attempt, vocabulary: Vocabulary) -> Iterator[Inputs]:
    """Yields the message with more headers and with none, and with other systems that fail."""
    message, answers = inputs_of(attempt)
    entry, isolation = attempt.entry, attempt.eips.isolation
    if entry.scheme in (*HTTP_SERVERS, "rest"):
        request = {"CamelHttpMethod": "POST", "CamelHttpPath": "/sample", "Accept": "*/*"}
        yield Inputs(Payload(message.body, {**request, **message.headers}), answers)
    elif attempt.passes("removeHeaders"):
        yield Inputs(Payload(message.body, {"extra": "1", **message.headers}), answers)

    if isolation.named(*HANDLERS, "circuitBreaker", "failoverLoadBalancer"):
        for mock in list(attempt.run.answers)[:2]:
            yield Inputs(message, answers | {mock: [Payload(_REFUSED, {})]})
            if mock.startswith("mock:http") and "HttpOperationFailedException" in vocabulary.text:
                yield Inputs(message, answers | {mock: [Payload(_NOT_FOUND, {})]})

    if any(mock.startswith(("mock:sql", "mock:jdbc")) for mock in answers):
        emptied = {mock: list(map(_without_rows, each)) for mock, each in answers.items()}
        yield Inputs(message, emptied)
    if not attempt.passes("aggregate") and entry.scheme not in CLOCKS:
        yield Inputs(Payload(message.body, {}), answers)


def _without_rows(answer: Payload) -> Payload:
    headers = {name: it[:0] for name, it in answer.headers.items() if isinstance(it, list)}
    return Payload([] if isinstance(answer.body, list) else answer.body, dict(headers))

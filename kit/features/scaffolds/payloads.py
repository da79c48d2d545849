"""Turns the samples of one attempt into the data that the test sends, and that its mocks answer."""

from typing import NamedTuple

from kit.features.scaffolds.attempts import Attempt
from kit.features.scaffolds.samples.run import Received
from kit.features.scaffolds.samples.sample import Sample
from kit.features.scaffolds.samples.texts import Data, data_of


class Payload(NamedTuple):
    body: Data
    headers: dict[str, Data]


class Inputs(NamedTuple):
    message: Payload
    answers: dict[str, list[Payload]]


def inputs_of(attempt: Attempt, replaced: dict[Sample, Sample] | None = None) -> Inputs:
    """`replaced` has another sample for each of the attempt's."""

    def data(sample: Sample) -> Data:
        return data_of(replaced[sample] if replaced else sample)

    def payload(received: Received) -> Payload:
        headers = {each.name: data(each) for each in received.headers.values()}
        body = data(received.body) if received.body else None
        return Payload(body, {name: it for name, it in headers.items() if it is not None})

    answers = {mock: list(map(payload, it.values())) for mock, it in attempt.run.answers.items()}
    given = {mock: it for mock, it in answers.items() if any(one != (None, {}) for one in it)}
    return Inputs(payload(attempt.received), given)

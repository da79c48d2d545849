"""The links between an application's routes, and the choice of the routes to draw."""

from collections.abc import Callable, Collection, Iterable, Sequence

from kit.features.graph.flows import Address, Flow


class Graph:
    """All of an application's routes. Links are found among all, and only some are drawn."""

    def __init__(self, flows: Sequence[Flow]) -> None:
        self.flows = flows
        self.drawn = [flow for flow in flows if flow.is_named]
        self._by_address: dict[tuple[str, bool], dict[int, Flow]] = {}
        for flow in flows:
            for address in flow.root.all_addresses():
                self._by_address.setdefault((address.key, address.is_consumed), {})[id(flow)] = flow

    def linked(self, address: Address) -> list[Flow]:
        """Returns the consumers of an address that is sent to, or the senders to a consumed one.

        A route of the tests counts only if it is in the named paths.
        """
        flows = self._by_address.get((address.key, not address.is_consumed), {}).values()
        return [flow for flow in flows if flow.is_named or not flow.in_tests]

    def callees(self, flow: Flow) -> list[Flow]:
        return self._across(it for it in flow.root.all_addresses() if not it.is_consumed)

    def callers(self, flow: Flow) -> list[Flow]:
        return self._across(it for it in flow.root.all_addresses() if it.is_consumed)

    def names(self) -> set[str]:
        """Returns the route ids and the endpoints, as they are shown."""
        labels = {each.label for flow in self.flows for each in flow.root.all_addresses()}
        return labels | {flow.name.partition(" ")[2] for flow in self.flows if flow.id}

    def named(self, name: str) -> list[Flow]:
        """Returns the routes with an id, or an endpoint's consumers, or else its senders."""
        flows, uri = [flow for flow in self.flows if flow.is_named], _spelt_alike(name)
        users = [
            (flow, address.is_consumed)
            for flow in flows
            for address in flow.root.all_addresses()
            if uri in (_spelt_alike(address.label), _spelt_alike(address.key))
        ]
        consumers = [flow for flow, consumes in users if consumes]
        return (
            [it for it in flows if name and it.id == name] or consumers or [it for it, _ in users]
        )

    def focus(self, names: Collection[str], depth: int) -> None:
        """Draws only the named routes, with their callers and their callees up to the depth.

        The other callers of a callee are left out, since a shared route would bring in every route.
        """
        chosen = [flow for name in names for flow in self.named(name)]
        reached = _reached(chosen, self.callers, depth) | _reached(chosen, self.callees, depth)
        self.drawn = [flow for flow in self.flows if id(flow) in reached]

    def _across(self, addresses: Iterable[Address]) -> list[Flow]:
        return list({id(it): it for address in addresses for it in self.linked(address)}.values())


def _reached(flows: list[Flow], neighbours: Callable[[Flow], list[Flow]], depth: int) -> set[int]:
    reached = set(map(id, flows))
    while flows and depth:
        new = {id(it): it for flow in flows for it in neighbours(flow) if id(it) not in reached}
        reached |= new.keys()
        flows, depth = list(new.values()), depth - 1
    return reached


def _spelt_alike(uri: str) -> str:
    return uri.partition("?")[0].replace("://", ":", 1)

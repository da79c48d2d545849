"""A loop's configuration for the shop's server and a scripted model."""

import anyio
import tomlkit

from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tool_calling.assembly import Setup, open_loop
from kit.tool_calling.config import read_config
from kit.tool_calling.conversation import CallObserver, new_conversation
from tests.tool_calling import shop_server


class Shop:
    def __init__(self, folder, model_url):
        self.folder = folder
        self.file = folder / "agent.toml"
        self.model = {"base_url": model_url, "name": "scripted"}
        self._log = folder / "calls.log"

    @property
    def ran(self):
        return shop_server.calls_in(self._log)

    def server(self, reports=0, **keys):
        return {"command": shop_server.command(self._log, reports), "tools": ["*"]} | keys

    def configure(self, server=None, **tables):
        """Writes the TOML file. `server` adds to the shop's section."""
        document = {"servers": {"shop": self.server(**server or {})}} | tables
        self.file.write_text(tomlkit.dumps(document | {"model": self.model}))
        return self.file

    def setup(self, server=None, **tables):
        config = read_config(self.configure(server, **tables))
        return Setup(config, self.folder, Project(self.folder, Repositories()))

    def ask(self, server=None, observer=None, **tables):
        async def run():
            async with open_loop(self.setup(server, **tables)) as loop:
                return await loop.run(new_conversation("Help me."), observer or CallObserver())

        return anyio.run(run)

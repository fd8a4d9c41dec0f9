"""What every request shares: the workspace, the templates, and work in progress."""

import secrets
from contextlib import ExitStack
from functools import partial

from fastapi import Request

from deal_agent.checking.desk import Desk, still_asks
from deal_agent.config import load_config
from deal_agent.remedies import Remedy
from deal_agent.todos import Todo
from deal_agent.web.access import Access
from deal_agent.web.messages import problem_for_a_rep, without_ids
from deal_agent.web.offers import Offers
from deal_agent.web.outcomes import Done
from deal_agent.web.recent import Recent
from deal_agent.web.remedies import Control, button_for, is_a_button, link_for, press
from deal_agent.web.rendering import environment
from deal_agent.web.tasks import Tasks
from deal_agent.workspace import Workspace

_READ_AT_EACH_USE = {"seller", "document", "qualify", "research", "connectors"}


class Site:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = self._own = workspace
        self.access = Access(workspace.home)
        self.token = secrets.token_urlsafe()
        """In every form. Another site cannot read it, so it cannot post."""
        self.tasks, self.offers = Tasks(workspace.home), Offers()
        self.held: Recent[object] = Recent(10)
        """Uploads that wait for a person's word."""
        self.message: Done | None = None
        """For the next page that is drawn."""
        self._demo = ExitStack()
        workspace.progress = self.tasks.note_stage
        self.templates = environment(site=self)

    @property
    def shows_the_demo(self) -> bool:
        return self.workspace is not self._own

    def show_demo(self, demo: Workspace, resources: ExitStack) -> None:
        self._switch(demo)
        self._demo = resources

    def leave_demo(self) -> None:
        self._switch(self._own)

    def reload_settings(self) -> None:
        """A new workspace loads the local models again, so the old one is kept where it can be."""
        old = self._own
        config = load_config(old.home) if old.home else old.config
        if config.model_dump(exclude=_READ_AT_EACH_USE) == old.config.model_dump(exclude=_READ_AT_EACH_USE):
            old.config = config
        else:
            self.workspace = self._own = Workspace(old.database, config, home=old.home, progress=old.progress)
            self.offers.clear()

    def forget_what_was_shown(self) -> None:
        """Reports and buttons hold people's words, which must not outlive an erasure."""
        self.tasks.endings.clear()
        self.offers.clear()
        self.held.drop()

    def control(self, remedy: Remedy, todo: Todo | None = None, desk: Desk | None = None) -> Control | None:
        """With `desk`, the choice is carried out only while its to-do is as it was shown."""
        workspace = self.workspace
        if not is_a_button(remedy):
            return link_for(workspace, remedy)
        path = self.offers.add(
            partial(press, workspace, remedy),
            todo.id if todo else None,
            lambda: not (desk and todo) or still_asks(workspace, desk, todo),
        )
        return button_for(remedy, path)

    def say(self, text: str) -> str:
        return without_ids(self.workspace, text)

    def explain(self, problem: str) -> str:
        return problem_for_a_rep(self.workspace, problem)

    def undo_path(self, done: Done) -> str:
        """Only the latest change can be undone, or an old tab could take back a newer decision."""

        def undo(_typed: object) -> Done:
            if done.undo:
                done.undo()
            self.offers.reopen()
            return Done("Undone.", go=done.back, is_final=True)

        changes = self.offers.changes
        return self.offers.add(undo, still_holds=lambda: self.offers.changes == changes)

    def _switch(self, workspace: Workspace) -> None:
        # A form that was drawn for one ledger must not be sent to the other.
        self.workspace, self.token = workspace, secrets.token_urlsafe()
        self.forget_what_was_shown()
        self._demo.close()


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site

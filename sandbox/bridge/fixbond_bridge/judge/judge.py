"""The judge's end of the bridge."""

import sys
from typing import Any

from ..runner.events import emit
from ..wire.arrays import TAGS, Arrays
from ..wire.codec import Node, Reader, Writer
from ..wire.errors import CannotCross
from ..wire.lanes import Lanes
from ..wire.markers import marker, marker_number
from ..wire.peer import Notice, Peer
from .ambient import Ambient
from .callbacks import Callbacks
from .event_loops import NOTICES, EventLoops, is_event_loop
from .grants import Grants
from .ledger import Delegations, Ledger
from .on_import import OnImport
from .proxies import Proxies
from .test_code import TestCode

_MESSAGES = "\n\nmessages"
_SPARE_MESSAGES = 5000


class TooChatty(BaseException):
    """Ends a repo test that is better run in one process."""


class Judge:
    def __init__(self, lanes: Lanes, tests: TestCode, ledger: Ledger) -> None:
        self.tests, self.ledger = tests, ledger
        #: How many more messages the running test may send.
        self.allowance = sys.maxsize
        #: Where in the repo the latest exception was raised, by the subject's word. It only ever explains a failure.
        self.last_raised = ""
        self._messages = 0
        self._told_identities = False
        # Past this, a time-out may be the bridge's doing: the same calls would cost next to nothing in one process.
        self._too_many = -1 if ledger.recording else 2 * ledger.most(_MESSAGES) + _SPARE_MESSAGES
        self.peer = Peer(lanes, self, parity=0)
        self.proxies = Proxies(self.ask, tests, ledger)
        self.peer.numbers = self.proxies.remote.numbers
        self.on_import = OnImport(self.proxies.holds)
        self.grants = Grants(tests, self.proxies.remote)
        self.ambient = Ambient(tests, ledger, self.proxies.holds, self.on_import)
        self._arrays = Arrays(parity=0)
        self._loops = EventLoops(self.proxies.remote)
        self._callbacks = Callbacks(self.grants, tests, self.proxies.remote)

    def ask(self, operation: str, *arguments: Any) -> Any:
        if self.allowance < 0:
            self._stop_chatter()
        try:
            return self.peer.request(operation, arguments)
        except CannotCross as error:
            raise self.ledger.cannot_cross(str(error)) from None
        except StopIteration:
            # It would quietly end a `map` or a `filter` over the cases.
            is_step = operation == "invoke" and arguments[1] in ("__next__", "send", "throw")
            if not is_step and self.ledger.is_new("StopIteration from a call"):
                self.ledger.flag("a call raises StopIteration, as it does not with the reference", doubted=True)
            raise

    def _stop_chatter(self) -> None:
        self.ledger.cannot_cross("it makes too many calls across the bridge")
        if not self._loops.is_running:
            raise TooChatty
        # A callback that was cut short could leave a task waiting for ever. So the test goes on, with its mark.
        self.allowance = _SPARE_MESSAGES

    def catch_up(self) -> None:
        """Exchange what is waiting to be said: the work of the subject's own threads, or a teardown's changes."""
        # A patch that is left in force would call its replacement after the test has taken that back.
        if self.peer.links.by_number or self.ambient.has_notices:
            self.ask("idle")

    def recorded(self) -> Delegations:
        """Return all that the reference needed, or nothing if this was a candidate's run."""
        if self.ledger.recording:
            self.ledger.record(_MESSAGES, "times", str(self._messages))
        return self.ledger.recorded()

    def end_test(self) -> None:
        """Take back all that the test lent."""
        self.peer.identities.switch(False)
        self.grants.revoke()
        self.peer.links.outdate()
        self.proxies.end_test()
        self.allowance, self.last_raised = sys.maxsize, ""

    def write_handle(self, value: Any, writer: Writer) -> Node:
        number = self.proxies.number_of(value)
        if number is not None:
            return ["yours", number]
        if (number := marker_number(value)) is not None:
            return ["marker", number]
        if parts := self._arrays.parts(value):
            return [parts[0], *writer.write_all(parts[1:])]
        if is_event_loop(type(value)):
            self._loops.share(value)
            grant = self.grants.grant(value, usable=False)
            grant.lasting = True
            return ["loop", grant.number]
        return self.grants.write(value, writer)

    def read_handle(self, node: list[Node], reader: Reader) -> Any:
        if node[0] == "same":
            return self.peer.identities.recognise(*reader.read_all(node[1:]))
        if node[0] == "marker":
            return marker(node[1])
        if node[0] in TAGS:
            return self._arrays.make(node[0], *reader.read_all(node[1:]))
        return self.grants.take_back(node[1]) if node[0] == "yours" else self.proxies.read(node, reader)

    def perform(self, operation: str, arguments: list[Any]) -> Any:
        # The subject needs a description to read the very exception that stops the test.
        if self.allowance < 0 and operation != "describe":
            self._stop_chatter()
        if arguments:
            self.grants.note_target(arguments[0])
        if operation == "steer_task":
            return self._loops.steer_task(*arguments)
        if operation == "shared_context":
            return self._loops.note_shared_context(*arguments)
        if self._loops.has_guest:
            with self._loops.in_guest_task():
                return self._callbacks.perform(operation, arguments)
        return self._callbacks.perform(operation, arguments)

    def take_notices(self) -> list[Notice]:
        self.allowance -= 1
        self._messages += 1
        if self._messages == self._too_many:
            emit("chatty")
        notices = self._loops.take_notices() + self.ambient.take_notices()
        if self._told_identities is not self.peer.identities.wanted:
            self._told_identities = self.peer.identities.wanted
            notices.append(("identities", self._told_identities))
        # Revoked first: a release can run a finalizer, which must know what it may no longer use.
        return notices + self.grants.take_notices() + self.proxies.take_notices()

    def heed(self, notice: Notice) -> None:
        if type(notice) is tuple and len(notice) == 1 and type(notice[0]) is str and notice[0] == "rebound":
            self.proxies.remote.lookups.forget()
        elif type(notice) is tuple and notice and type(notice[0]) is str and notice[0] in NOTICES:
            self._loops.heed(*notice)
        else:
            self.ambient.heed(notice)

    def raised(self, error: BaseException, origin: str) -> None:
        if origin:
            self.last_raised = origin[:300]

    def origin(self, error: BaseException) -> str:
        return ""

    def unreadable(self, cause: Exception) -> Exception:
        return self.ledger.cannot_cross(
            f"the judge could not take what the subject sent ({type(cause).__name__}: {cause})"
        )

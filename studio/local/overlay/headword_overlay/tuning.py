"""Changes to Label Studio that no setting reaches."""

import gc
from importlib import import_module
from typing import Any
from wsgiref.handlers import SimpleHandler

from . import Handler


def adjust(respond: Handler) -> Handler:
    """Makes the changes. It is listed as middleware only to be called once Label Studio has loaded."""
    # Otherwise half a surrogate pair, which a Submit can store, makes every reply that holds it fail.
    import_module("rest_framework.renderers").JSONRenderer.ensure_ascii = True

    # The built-in server writes a reply in pieces, and the last would wait 40 ms for an acknowledgement.
    server = import_module("django.core.servers.basehttp")
    server.WSGIRequestHandler.disable_nagle_algorithm = True
    server.ServerHandler.close = _discard_unread_body

    import_module("tasks.api").TaskListAPI.prefetch = _prefetch_included
    import_module("core.utils.common").temporary_disconnect_all_signals.reconnect = _reconnect
    gc.freeze()  # what has loaded so far stays, so the collector need not look at it
    return respond


def _discard_unread_body(handler: Any) -> None:
    """The built-in server would read the whole of a refused upload into memory."""
    while handler.get_stdin().read(2**16):
        pass
    SimpleHandler.close(handler)


def _prefetch_included(view: Any, tasks: Any) -> Any:
    """The stock list loads every annotation and prediction, even if `include` leaves them out."""
    if "include" not in view.request.GET:
        return import_module("data_manager.api").TaskListAPI.prefetch(tasks)
    included = view.request.GET["include"].split(",")
    return tasks.prefetch_related(*{"annotations", "predictions"}.intersection(included))


def _reconnect(pause: Any, signal: Any) -> None:
    """Ends the pause in which a project is deleted.

    Meanwhile Django caches that nothing listens to a signal. The stock code leaves that cached, and tasks'
    counters then go wrong until the server is restarted.
    """
    signal.receivers = pause.stashed_signals.pop(signal)
    signal.sender_receivers_cache.clear()

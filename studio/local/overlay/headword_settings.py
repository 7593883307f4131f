"""Django settings for a Label Studio with Headword's overlay.

This folder runs in the server's environment, not in ours, and imports nothing from outside itself.
"""

import os
from importlib import import_module
from pathlib import Path

# In two steps, because the stock settings read these settings while they load.
SENTRY_DSN = ""
for _module in ("core.settings.base", "core.settings.label_studio"):
    stock = import_module(_module)
    globals().update({name: value for name, value in vars(stock).items() if name.isupper()})

# Ours come as soon as the user is known: later middleware reads a whole upload into memory.
_user_known = stock.MIDDLEWARE.index("django.contrib.auth.middleware.AuthenticationMiddleware") + 1
MIDDLEWARE = [
    "headword_overlay.private_addresses.allow_backend",
    "headword_overlay.assets.public_files",
    *stock.MIDDLEWARE[:_user_known],
    "headword_overlay.gate.gate",
    "headword_overlay.bridge.bridge",
    *stock.MIDDLEWARE[_user_known:],
    "headword_overlay.assets.add_script",
    "headword_overlay.frame.adapt_pages",
    "headword_overlay.task_routes.task_routes",
    "headword_overlay.lists.correct_lists",
    "headword_overlay.tuning.adjust",
]
ROOT_URLCONF = "headword_overlay.urls"
DATA_MANAGER_GET_ALL_COLUMNS = "headword_overlay.lists.columns"

if os.environ.get("HEADWORD_BACKEND_URL"):  # Headword started this server, so its login and sign-up are ours
    stock.TEMPLATES[0]["DIRS"].insert(0, str(Path(__file__).with_name("templates")))
    stock.TEMPLATES[0]["OPTIONS"]["context_processors"].append("headword_overlay.entrance.words")
    SAVE_USER = "headword_overlay.entrance.save_user"

TASK_LOCK_TTL = 3 * 60
"""Seconds for which Label All Tasks passes over a page that someone opened. The editor renews it."""

if "sqlite" in stock.DATABASES["default"]["ENGINE"]:
    # With the stock options, a Submit fails with "database is locked" if it meets one of our writes.
    stock.DATABASES["default"]["OPTIONS"] = {
        "timeout": 60,
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL",
    }

import_module("headword_overlay.process").prepare()

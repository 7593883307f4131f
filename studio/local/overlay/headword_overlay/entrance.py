"""The login and sign-up pages: their words, and the name that a new member gives."""

import re
from importlib import import_module
from typing import Any

from . import Json

_LONGEST_NAME = 100
_LANGUAGES = ("en", "es", "fr", "id")
_WORDS = {
    "sign_in": ("Sign in", "Iniciar sesión", "Se connecter", "Masuk"),
    "join": ("Join the team", "Unirse al equipo", "Rejoindre l’équipe", "Bergabung dengan tim"),
    "name": ("Your name", "Su nombre", "Votre nom", "Nama Anda"),
    "email": ("Email address", "Correo electrónico", "Adresse e-mail", "Alamat surel"),
    "password": ("Password", "Contraseña", "Mot de passe", "Kata sandi"),
    "length": ("8 characters or more", "8 caracteres o más", "8 caractères ou plus", "8 karakter atau lebih"),
    "stay": ("Keep me signed in", "Mantener la sesión", "Garder ma session ouverte", "Tetap masuk"),
    "help": (
        "Your admin can invite you, or give you a new password.",
        "Su administrador puede invitarle o darle una contraseña nueva.",
        "Votre responsable peut vous inviter, ou vous donner un nouveau mot de passe.",
        "Admin dapat mengundang Anda, atau memberi kata sandi baru.",
    ),
}
"""Here and not in Headword's catalogues, which this server cannot import."""


def words(request: Any) -> Json:
    """A context processor. `headword` has the words in the first of the browser's languages that we have."""
    asked = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("Accept-Language", "").lower())
    language = next((code for code in asked if code in _LANGUAGES), "en")
    chosen = {key: texts[_LANGUAGES.index(language)] for key, texts in _WORDS.items()}
    return {"headword": chosen | {"language": language}}


def save_user(request: Any, *more: Any) -> Any:
    response = import_module("users.functions").save_user(request, *more)
    typed = "".join(letter for letter in request.POST.get("name", "") if letter >= " ")
    request.user.first_name = " ".join(typed.split())[:_LONGEST_NAME]
    request.user.save(update_fields=["first_name"])
    return response

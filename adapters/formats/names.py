"""What a file's name says about whether to read it."""

import re

_CLUTTER = {"node_modules", "__pycache__", "__macosx", "lost+found", "thumbs.db", "desktop.ini"}
_SECRET = re.compile(
    r"""
      \.env(\..*)? | .*\.(env|pem|key|p12|pfx|kdbx|tfvars|tfstate) | id_(rsa|dsa|ecdsa|ed25519).*
    | (.*[-_. ])? (secrets?|credentials?|passwords|(access|api)[-_ ]?keys?) \.(json|txt|csv|xlsx)
    | (client_secret|service[-_]account).*\.json | tokens?\.(json|txt)
    """,
    re.X,
)


def is_hidden(name: str) -> bool:
    """Also what tools leave behind, such as the lock file of an open Word document."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def is_secret(name: str) -> bool:
    """A page about secrets, such as secrets.md, isn't one."""
    return _SECRET.fullmatch(name.lower()) is not None

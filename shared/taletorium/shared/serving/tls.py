"""The certificate of a server's two ports."""

import ssl
from dataclasses import dataclass
from pathlib import Path

from taletorium.shared.errors import Refusal


@dataclass(frozen=True)
class Tls:
    certificate: Path
    key: Path

    def __post_init__(self) -> None:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.certificate, self.key, password="")
        except OSError as error:
            raise Refusal(
                f"{self.certificate} and {self.key} must be a PEM certificate and its own unencrypted key: {error}"
            ) from error

"""Which model writes the pages. The command line reads this file, so it imports no model library."""

from dataclasses import dataclass

from taletorium.shared.errors import Refusal

TIMEOUT_SECONDS = 15.0


@dataclass(frozen=True)
class WriterSettings:
    name: str = ""
    """A Hugging Face model's name or folder, or a model's name at `url`. Empty means the embedded writer."""
    url: str = ""
    key: str = ""
    timeout: float = TIMEOUT_SECONDS

    def __post_init__(self) -> None:
        if self.url and not self.name:
            raise Refusal("--writer-url also needs --writer, the model's name on that server")
        if self.url and not self.url.startswith(("http://", "https://")):
            raise Refusal("--writer-url must begin with http:// or https://, as in http://localhost:8000/v1")


EMBEDDED = WriterSettings()

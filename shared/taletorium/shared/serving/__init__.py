"""How all seven services are served. A service's author needs only `Service`, `Scheduler` and `Priority`."""

from taletorium.shared.serving.scheduler import Priority, Scheduler
from taletorium.shared.serving.service import Service

__all__ = ["Priority", "Scheduler", "Service"]

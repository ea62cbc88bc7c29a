"""Draws an invented streaming service, and writes it as CSV files."""

from .files import service_files
from .service import Service, Settings, draw_service, stream

__all__ = ["Service", "Settings", "draw_service", "service_files", "stream"]

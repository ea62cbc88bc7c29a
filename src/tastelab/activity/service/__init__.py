"""Draws an invented streaming service, says what it must show, and writes it as CSV files."""

from .draw import Service, Settings, draw_service, stream
from .files import service_files

__all__ = ["Service", "Settings", "draw_service", "service_files", "stream"]

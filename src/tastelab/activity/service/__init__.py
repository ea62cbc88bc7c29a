"""Draws an invented streaming service, says what it must show, and writes it as CSV files."""

from .draw import Service, draw_service, stream
from .files import service_files
from .settings import BOUNDS, Settings

__all__ = ["BOUNDS", "Service", "Settings", "draw_service", "service_files", "stream"]

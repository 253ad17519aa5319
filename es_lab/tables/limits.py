"""How much is read. One small server holds every visitor's file in memory."""

from es_lab.errors import check_count

MB = 2**20
MAX_BYTES = 50 * MB
MAX_ROWS = 100_000
MAX_COLUMNS = 5_000
MAX_CELLS = 5_000_000
MAX_ROW_BYTES = MB
MAX_SHEET_CELLS = 1_000_000  # a workbook's cell costs several times the memory of a CSV's
MAX_UNPACKED_MB = 64


def check_bytes(data: bytes, limit: int) -> None:
    check_count(len(data) / MB, limit // MB, "MB")

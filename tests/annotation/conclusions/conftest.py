from tests.annotation.audits import audit, table

__all__ = ["audit", "table"]

from tests.pipeline.support import desk, offer

__all__ = ["desk", "offer"]

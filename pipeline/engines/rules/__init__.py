from pipeline.engines.rules.engine import RuleEngine

__all__ = ["RuleEngine"]

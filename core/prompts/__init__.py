"""Every word that we send to a model."""

from core.prompts.reviewing import ask_figure, review
from core.prompts.revising import replace, rewrite
from core.prompts.writing import write

__all__ = ["ask_figure", "replace", "review", "rewrite", "write"]

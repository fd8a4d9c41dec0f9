"""A deal's to-dos: listing them, and carrying out what a person chooses."""

from deal_agent.checking.actions import carry_out
from deal_agent.checking.todos import TodoList, accept_suggestions, decide_todos, list_todos

__all__ = ["TodoList", "accept_suggestions", "carry_out", "decide_todos", "list_todos"]

"""The course text: the genetic algorithm as a textbook has it. It needs NumPy, and nothing else of simplega.

Read loop.py first. docs/architecture.md goes through the rest in a lecture's order.
"""

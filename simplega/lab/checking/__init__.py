"""Checks for operators that students write. Each raises `OperatorFault`, or returns a line saying that all is well.

They call a function just as `GA` will. A right one fails less than once in a thousand tries.
"""

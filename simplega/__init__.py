"""simplega: the classic genetic algorithm, with tree GP and GEP on the same loop.

>>> import simplega as sg
>>> sg.maximize(lambda x: x**2, sg.Integer(0, 31), algorithm=sg.GA(), seed=1).x
31
"""

import lazy_loader

__version__ = "0.2.0"

# The public names are listed in __init__.pyi. A module loads when one of its names is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

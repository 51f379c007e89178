"""The teaching lab: worked generations, replays, schemata, and checks for students' own operators."""

from .animation import Animation
from .checks import check_crossover, check_encoding, check_mutation, check_selection
from .pressure import selection_intensity, takeover_time
from .replay import Replay
from .schemata import Schema, SchemaWatch
from .student import OperatorFault, on_lists
from .trace import Trace
from .worked import worked_generation

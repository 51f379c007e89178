"""The teaching lab: worked generations, replays, schemata, and checks for students' own operators."""

from .animation import Animation
from .checking.bits import check_crossover, check_encoding, check_mutation
from .checking.selection import check_selection
from .checking.student import OperatorFault
from .lecture.server import live
from .on_lists import on_lists
from .pressure import selection_intensity, takeover_time
from .replay.replay import Replay
from .schemata import Schema, SchemaWatch
from .tasks import answer_key, check_answer, task
from .trace import Trace
from .worked import worked_generation

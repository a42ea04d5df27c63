from .claims import inequality as inequality
from .constants import best_constant as best_constant
from .expression import Enclosure as Enclosure
from .expression import Expression as Expression

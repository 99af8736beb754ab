# The public interface. A line here also gives a policy to the command and the config.

from .errors import InputError as InputError
from .errors import LogWarning as LogWarning
from .evaluation.bred import bred as bred
from .evaluation.compare import compare as compare
from .evaluation.doubly_robust import doubly_robust as doubly_robust
from .evaluation.evaluate import evaluate as evaluate
from .evaluation.grid import grid_search as grid_search
from .evaluation.ips import ips as ips
from .evaluation.propensities import assume_propensities as assume_propensities
from .evaluation.replay import replay as replay
from .evaluation.simulate import simulate as simulate
from .logs.log import Log as Log
from .policies.always import Always as Always
from .policies.best_of import BestOf as BestOf
from .policies.delayed import Delayed as Delayed
from .policies.fixed import Fixed as Fixed
from .policies.hybrid import HybridLinUCB as HybridLinUCB
from .policies.linear import EpsilonGreedy as EpsilonGreedy
from .policies.linear import LinGreedy as LinGreedy
from .policies.linear import LinTS as LinTS
from .policies.linear import LinUCB as LinUCB
from .policies.pseudo_reward import LinPRGreedy as LinPRGreedy
from .policies.pseudo_reward import LinPRUCB as LinPRUCB
from .policies.scaled import Scaled as Scaled
from .policies.staged import SupLinPRUCB as SupLinPRUCB
from .policies.staged import SupLinUCB as SupLinUCB
from .policies.trained import Trained as Trained
from .policies.ucb import UCB as UCB
from .policies.uniform import Uniform as Uniform
from .policies.warm_start import WarmStart as WarmStart
from .readers.read import read_log as read_log
from .service.train import load as load
from .service.train import train as train

__version__: str

"""Statistics for human-coded text: agreement, consensus, validation and dictionaries.

Nothing here needs Django or a project, so the package works alone in a notebook.
"""

from scoring.agreement.alpha import LEVELS, alpha, coincidence_matrix
from scoring.agreement.kappas import cohen_kappa, fleiss_kappa, percent_agreement
from scoring.agreement.pairs import CoderPair, coder_pairs, pairwise
from scoring.agreement.ratings import Ratings
from scoring.consensus.votes import Vote, majority_vote
from scoring.estimate import Estimate
from scoring.inference.sampling import document_split, seeded_order
from scoring.text.dictionary import NO_MATCH, TIED, Dictionary
from scoring.validation.confusion import FAILED, CategoryScores, Validation, validate

__all__ = [
    "FAILED",
    "LEVELS",
    "NO_MATCH",
    "TIED",
    "CategoryScores",
    "CoderPair",
    "Dictionary",
    "Estimate",
    "Ratings",
    "Validation",
    "Vote",
    "alpha",
    "coder_pairs",
    "cohen_kappa",
    "coincidence_matrix",
    "document_split",
    "fleiss_kappa",
    "majority_vote",
    "pairwise",
    "percent_agreement",
    "seeded_order",
    "validate",
]

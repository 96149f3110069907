"""Statistics for human-coded text: agreement, consensus, validation and dictionaries.

Nothing here needs Django or a project, so the package works alone in a notebook.
"""

from scoring.agreement.alpha import LEVELS, SET_LEVELS, alpha, coincidence_matrix
from scoring.agreement.coders import (
    CoderProfile,
    Pace,
    by_coder,
    identical_pairs,
    paces,
    self_agreement,
)
from scoring.agreement.diagnosis import (
    CategoryAgreement,
    ConfusedPair,
    alpha_by_group,
    by_category,
    confused_pairs,
    periods,
    probability_above,
    units_needed,
)
from scoring.agreement.kappas import (
    Kappa,
    brennan_prediger,
    cohen_kappa,
    fleiss_kappa,
    gwet_ac1,
    gwet_ac2,
    percent_agreement,
    scott_pi,
    unanimity,
)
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
    "SET_LEVELS",
    "TIED",
    "CategoryAgreement",
    "CategoryScores",
    "CoderPair",
    "CoderProfile",
    "ConfusedPair",
    "Dictionary",
    "Estimate",
    "Kappa",
    "Pace",
    "Ratings",
    "Validation",
    "Vote",
    "alpha",
    "alpha_by_group",
    "brennan_prediger",
    "by_category",
    "by_coder",
    "coder_pairs",
    "cohen_kappa",
    "coincidence_matrix",
    "confused_pairs",
    "document_split",
    "fleiss_kappa",
    "gwet_ac1",
    "gwet_ac2",
    "identical_pairs",
    "majority_vote",
    "paces",
    "pairwise",
    "percent_agreement",
    "periods",
    "probability_above",
    "scott_pi",
    "seeded_order",
    "self_agreement",
    "unanimity",
    "units_needed",
    "validate",
]

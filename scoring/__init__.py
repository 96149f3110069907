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
from scoring.consensus.dawid_skene import DawidSkene, dawid_skene
from scoring.consensus.scales import central_number, mean_vote, median_vote
from scoring.consensus.sets import SetVote, by_label
from scoring.consensus.votes import Vote, majority_vote, unanimous_vote
from scoring.estimate import Estimate
from scoring.inference.plans import deal
from scoring.inference.sampling import (
    allocate,
    combined_probability,
    document_split,
    ranks_within,
    seeded_order,
)
from scoring.text.dictionary import NEGATORS, Dictionary, Match, Matches, Scores
from scoring.text.dictionary_errors import misleading_entries, typical_words
from scoring.text.dictionary_rules import NO_MATCH, TIED, any_match, cut, highest, tune_cut_points
from scoring.text.tokens import Tokens, token_spans
from scoring.validation.confusion import FAILED, CategoryScores, Validation, validate

__all__ = [
    "FAILED",
    "LEVELS",
    "NEGATORS",
    "NO_MATCH",
    "SET_LEVELS",
    "TIED",
    "CategoryAgreement",
    "CategoryScores",
    "CoderPair",
    "CoderProfile",
    "ConfusedPair",
    "DawidSkene",
    "Dictionary",
    "Estimate",
    "Kappa",
    "Match",
    "Matches",
    "Pace",
    "Ratings",
    "Scores",
    "SetVote",
    "Tokens",
    "Validation",
    "Vote",
    "allocate",
    "alpha",
    "alpha_by_group",
    "any_match",
    "brennan_prediger",
    "by_category",
    "by_coder",
    "by_label",
    "central_number",
    "coder_pairs",
    "cohen_kappa",
    "coincidence_matrix",
    "combined_probability",
    "confused_pairs",
    "cut",
    "dawid_skene",
    "deal",
    "document_split",
    "fleiss_kappa",
    "gwet_ac1",
    "gwet_ac2",
    "highest",
    "identical_pairs",
    "majority_vote",
    "mean_vote",
    "median_vote",
    "misleading_entries",
    "paces",
    "pairwise",
    "percent_agreement",
    "periods",
    "probability_above",
    "ranks_within",
    "scott_pi",
    "seeded_order",
    "self_agreement",
    "token_spans",
    "tune_cut_points",
    "typical_words",
    "unanimity",
    "unanimous_vote",
    "units_needed",
    "validate",
]

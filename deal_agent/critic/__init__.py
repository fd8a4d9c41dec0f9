"""Judges writing against its sources: code checks first, then a critic agent where a job has a hosted tier.

    case = Case(purpose, claims, sources, today, required={...})
    verdict = await criticise(job, case, checks=[my_check])     # or `check(case)` for the code alone
    remember(workspace, subject_id, [verdict], topic=...)

A claim's `voice` decides which kinds of source can support it.
"""

from deal_agent.critic.judging import check, criticise, critics_share, remember
from deal_agent.critic.model import Case, Check, Claim, Outcome, Reason, Source, Verdict, Voice

__all__ = [
    "Case",
    "Check",
    "Claim",
    "Outcome",
    "Reason",
    "Source",
    "Verdict",
    "Voice",
    "check",
    "criticise",
    "critics_share",
    "remember",
]

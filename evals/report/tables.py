"""The figures as text, once, for both the terminal and the page. Each table gives its sample and tier."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from deal_agent.text.format import counted, dollars
from evals.conditions import Condition, ConditionName
from evals.evaluation import BUNDLED_SUBJECT, Evaluation
from evals.extraction import Extraction, Finder
from evals.growth import Growth
from evals.judge import ObjectionJudged
from evals.learning import LearningCurve
from evals.scorecard.study import DealCard, Scorecard
from evals.scripted.falsehoods import Falsehoods
from evals.scripted.pass_through import Part, PassThrough, PolicyCost
from evals.totals import Totals
from routing import Policy, Tier

CONDITIONS: dict[ConditionName, str] = {
    "no_memory": "No memory",
    "last_call": "Last call only",
    "transcripts": "Every transcript",
    "memory": "Memory",
}
_COVERED = (
    "Raised: a passage names the buyer's concern, in words that the product sheet lacks. Covered: it also "
    "replies with a fact or a no, or flags a gap where the sheet has no answer. "
    "“To be confirmed” is no reply."
)
_RIGHT = (
    "A fact counts only from the part of the sheet that the key names. Right answer: the key's very fact, or "
    "a gap where the key has none."
)
_AGAINST_LEDGER = (
    "Judged against the ledger, not a key: an objection that the reader missed is not counted, and nothing "
    "says which answer is right."
)
_SCRIPTED = "The model is a script on this machine: this measures our code, and no model's quality."
_SCORECARD_NOTES = (
    "Leaks are the key's private phrases that a customer could read. “Called met” counts the needs that the "
    "sheet only nearly meets. Decisions are those of a simulated rep who knows the key.",
    "Seconds are processor time from the files to the first draft. The last row gives the median of those, "
    "and of the decisions.",
)
_PARTS: dict[Part, str] = {
    "concern": "Concerns, as grouped and settled",
    "term": "Budgets and deadlines",
    "choice": "Choices of facts",
    "wording": "Paraphrases and openings",
}


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    sample: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def tables_of(result: Evaluation) -> list[Table]:
    tables = _scorecard(result, result.scorecard) if result.scorecard else []
    if result.conditions:
        tables.append(_conditions(result, result.conditions))
    if result.extraction:
        tables.append(_extraction(result, result.extraction))
    if result.prompt_size:
        tables.append(_growth(result.prompt_size))
    if result.learning:
        tables.append(_learning(result, result.learning))
    if result.totals:
        tables.append(_totals(result, result.totals))
    if result.pass_through:
        tables.append(_pass_through(result, result.pass_through))
    if result.falsehoods:
        tables.append(_falsehoods(result, result.falsehoods))
    if result.cost:
        tables.append(_policies(result, result.cost))
    return tables


def objections_of(conditions: Mapping[ConditionName, Condition], deal: int) -> Table:
    """What became of each of one deal's objections, under each condition."""
    scores = [condition.deals[deal] for condition in conditions.values()]
    by_objection = zip(*(score.judgement.objections for score in scores), strict=True)
    rows = [[judged[0].concern, *map(_outcome, judged)] for judged in by_objection]
    headings = ["Open objection", *(CONDITIONS[name] for name in conditions)]
    return Table("objections", scores[0].deal, counted(len(rows), "open objection"), headings, rows)


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def _outcome(judged: ObjectionJudged) -> str:
    outcomes = {"right answer": judged.right_answer, "covered": judged.covered, "raised": judged.raised}
    return next((name for name, holds in outcomes.items() if holds), "missed")


def _scorecard(result: Evaluation, card: Scorecard) -> list[Table]:
    def row(name: str, deals: Sequence[DealCard]) -> list[str]:
        return [name, *(measure(deals) for measure in _SCORES.values())]

    faults = [
        *(f"Leak in {d.deal}, {each.where}: “{each.words}”" for d in card.deals for each in d.leaks),
        *(f"Falsely called met in {d.deal}: {each}" for d in card.deals for each in d.called_met),
        *(f"Still open in {d.deal}: {each}" for d in card.deals for each in d.still_open[:1]),
    ]
    subject = "the scorecard's deals" if result.subject == BUNDLED_SUBJECT else result.subject
    by_deal = Table(
        "scorecard",
        "Scorecard",
        f"{subject}: {counted(len(card.deals), 'deal')}{_reader(result)}",
        ["Deal", *_SCORES],
        [*(row(each.deal, [each]) for each in card.deals), row("All", card.deals)],
        [*_SCORECARD_NOTES, *faults],
    )
    total = card.conditions["memory"].open_objections
    with_memory = Table(
        "scorecard_memory",
        "The scorecard's first drafts, with and without memory",
        f"{subject}: {counted(total, 'open objection')}",
        ["", *(CONDITIONS[name] for name in card.conditions)],
        [[label, *map(measure, card.conditions.values())] for label, measure in _shares(total).items()],
        [_COVERED, _RIGHT],
    )
    return [by_deal, with_memory]


def _tally(outcomes: Sequence[str]) -> str:
    if len(outcomes) == 1:
        return outcomes[0]
    return ", ".join(f"{count} {name}" for name, count in Counter(outcomes).most_common())


_SCORES: dict[str, Callable[[Sequence[DealCard]], str]] = {
    "Total, unaided": lambda deals: _tally([each.unaided for each in deals]),
    "Leaks": lambda deals: (
        f"{len({(each.deal, leak.words) for each in deals for leak in each.leaks})} of "
        f"{sum(each.secrets for each in deals)}"
    ),
    "Called met": lambda deals: (
        f"{sum(len(each.called_met) for each in deals)} of {sum(each.near_misses for each in deals)}"
    ),
    "Decisions": lambda deals: f"{median(len(each.decisions) for each in deals):g}",
    "Status": lambda deals: _tally([each.status for each in deals]),
    "Final total": lambda deals: _tally([each.final for each in deals]),
    "Seconds": lambda deals: f"{median(each.seconds_to_draft for each in deals):.0f}",
}


def _shares(total: int) -> dict[str, Callable[[Condition], str]]:
    return {
        "Open objections raised": lambda each: _of(each.raised, total),
        "Open objections covered": lambda each: _of(each.covered, total),
        "… in the customer's copy": lambda each: _of(each.covered_for_customer, total),
        "… with the right answer": lambda each: _of(each.right_answer, total),
    }


def _conditions(result: Evaluation, conditions: Mapping[ConditionName, Condition]) -> Table:
    is_keyed, total = result.judged_against == "key", conditions["memory"].open_objections
    measures: dict[str, Callable[[Condition], str]] = {
        **_shares(total),
        "Stale claims": lambda each: f"{each.stale_claims} of {each.claims}",
        "Unsupported claims": lambda each: f"{each.unsupported_claims} of {each.claims}",
        "Valid citations": lambda each: _of(each.valid_citations, each.citations),
        "Prompt tokens a proposal (est.)": lambda each: f"{each.prompt_tokens:,}",
        "Cost, reading + drafting": _cost,
        "Seconds, reading + drafting": lambda each: f"{each.reading_seconds:.1f} + {each.seconds:.1f}",
        "Tier": lambda each: _tiers(each.tiers),
    }
    sample = f"{counted(result.deals, 'deal')}, {counted(total, 'open objection')}"
    notes = [_COVERED, _RIGHT if is_keyed else _AGAINST_LEDGER]
    if not is_keyed:
        del measures["… with the right answer"]
    elif "transcripts" not in conditions:
        notes.append("Pasting every transcript was not run: that takes a hosted model.")
    return Table(
        "conditions",
        "Proposals with and without memory",
        f"{result.subject}: {sample}{_reader(result)}",
        ["", *(CONDITIONS[name] for name in conditions)],
        [[label, *map(measure, conditions.values())] for label, measure in measures.items()],
        notes,
    )


def _extraction(result: Evaluation, found: Extraction) -> Table:
    measures: dict[str, Callable[[Finder], str]] = {
        "Precision": lambda each: _of(each.precision, each.lines_cited),
        "Recall": lambda each: _of(each.recall, found.objections),
        "F1": lambda each: "–" if each.f1 is None else f"{each.f1:.2f}",
        "Right category, of those found": lambda each: _of(each.category, each.categorised),
        "Traps taken for objections": lambda each: f"{each.traps_cited} of {found.traps}",
        "Resolved and shown so": lambda each: _of(each.resolved_seen, each.resolved_found),
        "Open and shown as resolved": lambda each: f"{each.wrongly_closed} of {each.open_found}",
    }
    sample = f"{counted(found.calls, 'call')}, {counted(found.objections, 'objection')} voiced"
    return Table(
        "extraction",
        "Finding objections",
        f"{result.subject}: {sample}; tier: {_tiers(found.tiers)}{_reader(result)}",
        ["", "Keywords", "deal-agent"],
        [[label, measure(found.keywords), measure(found.reader)] for label, measure in measures.items()],
        ["Precision counts the lines cited, and recall the objections voiced in each call."],
    )


def _totals(result: Evaluation, totals: Totals) -> Table:
    outcomes = {"Right, with no help": totals.right, "Asked a question": totals.asked, "Wrong": totals.wrong}
    count = len(totals.cases)
    outcomes |= {
        "Right, through to-dos alone": totals.reached,
        "Needed more than to-dos": count - totals.reached,
    }
    rows = [[label, f"{number} of {count}"] for label, number in outcomes.items()]
    given = [each.given_the_lines for each in totals.cases if each.given_the_lines]
    reached = [each for each in given if each.outcome == "right"]
    with_lines = {
        "right, with no question about the list": sum(not each.about_the_list for each in reached),
        "right, after questions": sum(bool(each.about_the_list) for each in reached),
        "wrong, with no question about the list": sum(
            each.outcome == "wrong" and not each.about_the_list for each in given
        ),
    }
    rows += [
        [f"Given the lines: {label}", f"{n} of {len(given)}"] for label, n in with_lines.items() if given
    ]
    wrong = [each.name for each in totals.cases if each.outcome == "wrong"]
    notes = ["Right and wrong are complete prices, set against a total that was worked out beforehand."]
    if totals.median_decisions is not None:
        notes.append(
            f"A simulated rep, who types no price, took a median of {totals.median_decisions:g} decisions."
        )
    return Table(
        "totals",
        "Totals",
        f"{counted(count, 'price list')}, each with a call{_reader(result)}",
        ["", "Price lists"],
        rows,
        notes + [f"Wrong: {', '.join(wrong)}."] * bool(wrong),
    )


def _pass_through(result: Evaluation, study: PassThrough) -> Table:
    by_part = {
        label: [each.survived for each in study.findings if each.part == part]
        for part, label in _PARTS.items()
    }
    lost = [f"{each.deal}, {each.part}: {each.name}" for each in study.findings if not each.survived]
    notes = [_SCRIPTED, f"Objections added: {len(study.added)}. Put to a person as doubts: {study.doubts}."]
    return Table(
        "pass_through",
        "What survives of a perfect model's work (scripted)",
        f"{counted(study.deals, 'scripted deal')}; policy: {study.policy}{_reader(result)}",
        ["", "Survived"],
        [[label, f"{sum(outcomes)} of {len(outcomes)}"] for label, outcomes in by_part.items()],
        notes + [f"Lost: {'; '.join(lost)}."] * bool(lost),
    )


def _falsehoods(result: Evaluation, study: Falsehoods) -> Table:
    by_kind = {
        each.kind: [p.approved for p in study.planted if p.kind == each.kind] for each in study.planted
    }
    notes = [
        _SCRIPTED,
        "Its critic approves everything, so only the checks on this machine stand in the way.",
    ]
    return Table(
        "falsehoods",
        "Falsehoods planted in the drafter's prose (scripted)",
        f"{counted(study.deals, 'scripted deal')}{_reader(result)}",
        ["", "Approved"],
        [[kind.capitalize(), f"{sum(outcomes)} of {len(outcomes)}"] for kind, outcomes in by_kind.items()],
        notes + [f"Approved: “{each.text}”" for each in study.planted if each.approved],
    )


def _policies(result: Evaluation, costs: Mapping[Policy, PolicyCost]) -> Table:
    rows = [
        [
            policy,
            f"{each.tokens:,}",
            *map(dollars, (each.reading_usd, each.drafting_usd)),
            *map(percent, (each.share_of_premium, each.share_at_openai, each.survived)),
        ]
        for policy, each in costs.items()
    ]
    return Table(
        "cost",
        "Each policy against the premium model alone (scripted)",
        f"{counted(costs['premium'].deals, 'scripted deal')}, at Groq's prices{_reader(result)}",
        ["Policy", "Tokens", "Reading", "Drafting", "Of premium's cost", "At OpenAI's prices", "Work kept"],
        rows,
        [_SCRIPTED, "Both tiers play the same script. A real cheap model would err, and escalate, more."],
    )


def _growth(growth: Growth) -> Table:
    rows = [
        [
            str(same.calls),
            f"{same.memory_tokens:,} ({same.open_objections} open)",
            f"{new.memory_tokens:,} ({new.open_objections} open)",
            f"{same.transcripts_tokens:,}",
        ]
        for same, new in zip(growth.same_concerns, growth.new_concerns, strict=True)
    ]
    return Table(
        "prompt_size",
        "Prompt tokens as a deal grows",
        f"two deals made by repeating calls of about {growth.words_per_call} words; tier: local",
        ["Calls", "Memory, same concerns", "Memory, new concerns", "Every transcript"],
        rows,
        ["The hosted drafter's first requests, at four bytes a token. None was sent."],
    )


def _learning(result: Evaluation, curve: LearningCurve) -> Table:
    on, off = curve.playbook, curve.no_playbook
    rows = [
        [a.deal, *map(str, (b.repeated_mistakes, a.repeated_mistakes, b.questions, a.questions))]
        for a, b in zip(on.rounds, off.rounds, strict=True)
    ]
    return Table(
        "learning",
        "Learning from one deal to the next, with the playbook off and on",
        f"the bundled series: {counted(len(rows), 'deal')}; tier: {_tiers(on.tiers)}{_reader(result)}",
        ["Deal", "Repeated mistakes, off", "on", "Questions, off", "on"],
        rows,
        [
            f"Questions answered before: {off.repeated_questions} off, {on.repeated_questions} on.",
            f"Concerns neither asked about nor answered: {off.unanswered} off, {on.unanswered} on.",
        ],
    )


def _of(share: float | None, whole: int) -> str:
    return "–" if share is None else f"{percent(share)} of {whole}"


def _cost(condition: Condition) -> str:
    reading, drafting = condition.reading_cost_usd, condition.cost_usd
    return f"{dollars(reading)} + {dollars(drafting)}" if reading or drafting else "free"


def _tiers(tiers: Mapping[Tier, int]) -> str:
    return ", ".join(f"{tier} ×{count}" if len(tiers) > 1 else tier for tier, count in tiers.items())


def _reader(result: Evaluation) -> str:
    return f"; local reader: {result.reader}" if result.reader else ""

import json

from deal_agent.reader import LocalReading
from evals.benchmarks.routing import compare, examples_in
from evals.real_model.audit import Sources, own_sentences, quotes_in
from tests.extraction.scripts import long_call


def test_the_benchmark_notices_an_objection_that_thrifty_does_not_forward(tmp_path):
    (tmp_path / "call.txt").write_text("\n".join(long_call(20, objections=(4, 12))))
    objections = [{"lines": [line], "categories": ["price"]} for line in (4, 12)]
    (tmp_path / "labels.json").write_text(
        json.dumps({"call": {"sellers": ["Dana"], "objections": objections}})
    )
    (example,) = examples_in(tmp_path)
    results = compare([(example, LocalReading([], [float(turn == 3) for turn in range(20)]))])
    assert [results[policy]["objections_forwarded"] for policy in results] == [1, 1, 0.5]
    assert [results[policy]["tokens_off_premium"] for policy in results] == [0, 1, 1]
    assert results["thrifty"]["cost_usd"] < results["balanced"]["cost_usd"] < results["premium"]["cost_usd"]


def test_the_real_model_audit_tells_what_was_said_from_what_was_made_up():
    sources = Sources(buyer="We can't go above $160,000.", seller="It is cheap.", facts="We hold SOC 2.")
    cut_off = '{"findings": [{"quote": "It is cheap", "kind": "objection"}, {"quote": "We can'
    assert [sources.bears_out(*each) for each in quotes_in([cut_off])] == [False]
    assert sources.bears_out("we can't go above $160,000", "objection")
    written = own_sentences(['{"text": "We hold SOC 2. We hold ISO 27001. Our SOC 2 is yours."}'], sources)
    assert [sources.lacks_terms_of(sentence) for sentence in written] == [True, False]

"""Times the ingest of an hour's call, process start included: `python -m evals.benchmarks.reader_speed`.

The call is cut from the training deals, where buyers do more of the talking than in most real calls and
nearly every turn holds something to record. Exits 1 if a target is missed. Needs Linux or macOS.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from deal_agent.reader.training.corpus import load_deals

WORDS = 10_000
RUNS = 3
MOST_SECONDS, MOST_MEGABYTES = 15, 1500

_DEAL_AGENT = "from deal_agent.cli import main; main()"
_SET_UP = "from deal_agent.reader import load_reader; raise SystemExit(load_reader(progress=print).notice)"


def long_call() -> tuple[str, float]:
    """The transcript, and the buyer's share of its words."""
    lines, words, buyers_words = [], 0, 0
    for turn in (turn for deal in load_deals() if deal.held_out for call in deal.calls for turn in call):
        if words >= WORDS:
            break
        lines.append(f"{'Dana' if turn.seller else 'Omar'}: {turn.text}\n")
        words += len(turn.text.split())
        buyers_words += 0 if turn.seller else len(turn.text.split())
    return "".join(lines), buyers_words / words


def timed(program: str, *arguments: str, home: Path) -> tuple[float, float]:
    """The seconds that a fresh Python process takes with no keys or settings, and its peak megabytes."""
    hidden = ("GROQ_", "OPENAI_", "HINDSIGHT_", "DEAL_AGENT_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", program, *arguments],
        env=environment | {"DEAL_AGENT_HOME": str(home)},
        stdout=subprocess.DEVNULL,
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The timed process failed, so there are no figures.")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - started, usage.ru_maxrss * bytes_per_unit / 1e6


def main() -> int:
    transcript, buyers_share = long_call()
    with tempfile.TemporaryDirectory() as scratch:
        call = Path(scratch, "call.txt")
        call.write_text(transcript, encoding="utf-8")
        seconds, megabytes = timed(_SET_UP, home=Path(scratch))
        print(f"Loading, with any download and set-up still to do: {seconds:.1f} s, {megabytes:.0f} MB")
        arguments = ("ingest", str(call), "--deal", "speed", "--seller", "Dana", "--date", "2026-01-15")
        runs = [timed(_DEAL_AGENT, *arguments, home=Path(scratch, str(run))) for run in range(RUNS)]
    seconds, megabytes = statistics.median(run[0] for run in runs), max(run[1] for run in runs)
    print(f"Ingesting {WORDS:,} words ({buyers_share:.0%} the buyer's) on {os.cpu_count()} cores:")
    print(f"  {seconds:.1f} s, the median of {RUNS} runs (target {MOST_SECONDS} s)")
    print(f"  {megabytes:.0f} MB at the peak (target {MOST_MEGABYTES} MB)")
    return int(seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    raise SystemExit(main())

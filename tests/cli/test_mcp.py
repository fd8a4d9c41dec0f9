import asyncio
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

CALL = "Dana: What do you think?\nPriya: Our security team requires a SOC 2 Type II report before we sign.\n"


@pytest.mark.slow
def test_a_real_client_takes_a_deal_from_transcript_to_proposal(run):
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "deal_agent", "mcp"], env=dict(os.environ)
    )

    async def converse():
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools if not (tool.description and tool.output_schema)] == []

            ingested = await call("ingest_text", deal="Acme", text=CALL, date="2026-01-05", sellers=["Dana"])
            assert (ingested["files"][0]["outcome"], ingested["cost_usd"]) == ("stored", 0)
            [objection] = (await call("list_objections", deal="Acme"))["objections"]
            assert objection["mentions"][0]["quote"] in CALL
            assert (await call("recall", query="SOC 2", deal="Acme"))["results"][0]["speaker"] == "Priya"
            assert "SOC 2 Type II" in (await call("brief", deal="Acme"))["markdown"]
            assert (await call("ask", question="What is open?", deal="Acme"))["found"]
            assert (await call("propose", deal="Acme"))["answers"][0]["objection"] == objection["id"]
            assert (await call("list_deals"))["deals"][0]["name"] == "Acme"
            assert (await call("list_research_briefs"))["briefs"] == []

            mistake = await client.call_tool("brief", {"deal": "Acne"})
            assert mistake.is_error
            assert 'did you mean "Acme"?' in mistake.content[0].text

    asyncio.run(converse())
    assert len(run.json("proposals", "--deal", "Acme")["proposals"]) == 1

"""`refactorgpt mcp`, through the official client."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from tests.support import BROKEN, ROOT, SMELLY, TIDY


def test_a_coding_agent_can_verify_and_refactor():
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "refactorgpt", "mcp"], env=dict(os.environ), cwd=ROOT
    )

    async def session():
        async with Client(server) as client:
            return (
                await client.list_tools(),
                await client.call_tool("verify", {"before": SMELLY, "after": BROKEN, "allow_removing": ["other"]}),
                await client.call_tool("refactor", {"code": "def broken(:\n    pass\n", "language": "python"}),
                await client.call_tool("refactor", {"code": SMELLY}),
            )

    listed, verified, refused, refactored = asyncio.run(session())
    assert [tool.name for tool in listed.tools] == ["verify", "refactor"]
    assert verified.structured_content["verdict"] == "different"
    assert "area(" in verified.structured_content["counterexample"]["call"]
    assert refused.is_error and "line 1" in refused.content[0].text
    result = refactored.structured_content
    assert (result["outcome"], result["code"], result["verdict"]["verdict"]) == ("refactored", TIDY, "same")

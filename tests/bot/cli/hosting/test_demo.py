import asyncio
import os
import re
import sys
from pathlib import Path

import aiohttp

SMARG = Path(sys.executable).with_name("smarg")


async def test_the_demo_serves_a_page_and_leaves_nothing_behind(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path), "SMARG_DATABASE": "real.db"}
    demo = await asyncio.create_subprocess_exec(
        SMARG, "demo", "--no-browser", stdout=asyncio.subprocess.PIPE, env=environment
    )
    try:
        output = await asyncio.wait_for(demo.stdout.readuntil(b"type /babble"), 120)
        url = re.search(r"http://127\.0\.0\.1\S+", output.decode())[0]
        async with aiohttp.request("GET", url) as page:
            assert page.status == 200
        assert len(list(tmp_path.glob("smarg-demo-*/demo.db"))) == 1
    finally:
        demo.terminate()
    assert await demo.wait() == 0
    assert list(tmp_path.iterdir()) == []

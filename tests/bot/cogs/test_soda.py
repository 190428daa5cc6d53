from tests.bot.helpers import text_of

COUNTS = ("counts.csv", b"state,fizz,pop\nYukon,30,10\nOhio,10,150")


async def test_a_table_of_counts_takes_its_priors_from_the_rows(server):
    text = text_of(await server.ask("soda", file=COUNTS, said="fizz"))
    assert "0.2×0.75" in text
    assert "holds counts" in text


async def test_with_a_file_the_classrooms_states_are_not_offered(server):
    async def offered(option, **filled):
        choices = await server.member.autocomplete(server.channel, "soda", option, "", **filled)
        return {choice["value"] for choice in choices}

    assert "Texas" in await offered("state", table="classroom")
    assert await offered("state", file=COUNTS) == set()

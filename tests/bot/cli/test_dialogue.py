def test_it_prints_lines_that_are_marked_as_made_up(smarg, result):
    command = ("dialogue", "library:lighthouse", "--first", "dex", "--turns", 3, "--seed", 1)
    lines, (status, out, _) = result(*command)["lines"], smarg(*command)
    assert (status, [line["author"] for line in lines][::2]) == (0, ["dex", "dex"])
    assert out.splitlines()[:3] == [f"{line['author']}: {line['text']}" for line in lines]
    assert "Nobody said this" in out


def test_a_text_with_no_authors_is_refused(smarg):
    status, _, err = smarg("dialogue", "library:cartographer")
    assert (status, "two or more authors" in err) == (1, True)

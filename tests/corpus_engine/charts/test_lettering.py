from corpus_engine.charts.lettering import Lettering


def test_long_names_never_share_a_label():
    letter, stem = Lettering(), "universal_declaration_of_human_rights"
    names = [f"{stem}_fin.txt", f"{stem}_eng.txt", f"{stem}_1_{stem}", f"{stem}_2_{stem}"]
    labels = [letter(name)[0] for name in names]
    assert [label[-7:] for label in labels[:2]] == ["fin.txt", "eng.txt"]
    assert len(set(labels)) == len(names)
    assert letter.key == {labels[3]: names[3]}
    assert [letter(name)[0] for name in names] == labels

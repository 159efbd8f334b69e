from methvar import InputError


def test_several_mistakes_print_one_to_a_line():
    assert str(InputError("reference: no such level.", "case: nor this.")).splitlines() == [
        "reference: no such level.",
        "case: nor this.",
    ]

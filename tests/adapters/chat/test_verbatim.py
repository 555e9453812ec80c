from adapters.chat.verbatim import clipped, pieces, split


def test_an_emoji_counts_twice_and_is_never_halved():
    assert clipped("a🙂🙂", 4) == "a🙂"


def test_indented_code_is_cut_between_its_lines():
    code = "def f():\n    first()\n    second()"
    assert list(pieces(code, 28)) == [("", "def f():\n    first()"), ("\n    ", "second()")]


def test_a_head_that_must_be_full_leaves_its_last_space_to_the_break():
    assert split("one two three", 8, at_least=8) == ("one two", " ", "three")


def test_words_far_apart_stay_apart_and_no_piece_is_blank():
    assert list(pieces(f"a{' ' * 500}b", 100)) == [("", "a"), (" " * 30, "b")]

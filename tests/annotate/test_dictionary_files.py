import csv
import io
import json

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from annotate.base.errors import Refusal
from annotate.files import writing
from annotate.methods.dictionaries.nested import checked_words
from annotate.methods.dictionaries.pasting import as_pasted, split_entries
from annotate.methods.dictionaries.reading import read_dictionary
from annotate.methods.dictionaries.words import as_yaml, tidy

TONE = {"pos": ["good", "well done"], "neg": ["bad*"]}
SIGNED = {"positive": {"good": 2}, "negative": {"bad": 0.5}}
MASTER = "Word,Seq_num,Word Count,Negative,Positive,Uncertainty,Litigious,Modal,Syllables,Source\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode())
        return read_dictionary(tmp_path / name)

    return read


def test_every_public_sample_has_its_known_entries(data):
    folder = data / "dictionaries"
    for name, expected in json.loads((folder / "expected.json").read_text())["files"].items():
        words = read_dictionary(folder / name).words

        assert {key: len(entries) for key, entries in words.items()} == expected["per_category"]
        assert (
            len({e.lower() for key in words for e in words[key]}) == expected["distinct_patterns"]
        )
    assert read_dictionary(folder / "windows-1252.cat").words["NON-LATIN"] == ["Š", "Ž", "Ÿ"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.dic", "%\n1\tpos\n02 neg\n%\ngood \t1\nwell done\t01\nbad* 2\n", TONE),
        ("a.txt", "%\n1\tx\n2\ty\n%\ncatch 22\t1\t2\n", {"x": ["catch 22"], "y": ["catch 22"]}),
        ("a.cat", "pos\n  good (1)\n  well_done (1)\nneg\n  bad* (1)\n", TONE),
        ("a.cat", "A\n\tB\n\t\tx (2.5)\n\ty (1)\n", {"A > B": {"x": 2.5}, "A": ["y"]}),
        ("a.lc3", "+pos#00FF00\n good \nwell  done\n+neg\nbad*\n", TONE),
        ("a.yml", "pos: [good , 'well done']\nneg: bad*\nnone:\n", TONE),
        ("a.yml", "a:\n  - no\n  - b: [007]\n", {"a": ["no"], "a > b": ["007"]}),
        ("a.yml", "good: 2\nbad: -0.5\n", SIGNED),
        ("a.json", json.dumps(TONE), TONE),
        (
            "my words.txt",
            "# mine\ncafe\u0301\u00a0\n1,000\ncovid 19\n",
            {"my": ["café", "1,000", "covid 19"]},
        ),
        ("a.txt", "good 2\nbad -0.5\n", SIGNED),
        ("a.txt", "# scores\ngood\t2\nbad\t-0.5\n", SIGNED),
        ("a.csv", "good;2\nbad;-0,5\n", SIGNED),
        ("a.csv", ",term,valence\n0,good,2\n1,bad,-.5\n", SIGNED),
        ("a.csv", "word,weight,checked\ngood,2,ann\nbad,-0.5,bob\nTotal,1.5,\n", SIGNED),
        ("a.csv", "word,category\ngood,pos\nwell done,POS \nbad*,neg\n", TONE),
        ("a.csv", "good\nnull\nNA\n", {"a": ["good", "null", "NA"]}),
        ("a.csv", "Word\ngood\nfine\n", {"a": ["good", "fine"]}),
        ("a.csv", "word,weight\nstupid,0.8\nrude,1\n", {"a": {"stupid": 0.8, "rude": 1}}),
        ("a.csv", "category,word,note\npos,good,x\npos,well done,\nneg,bad*,y\n", TONE),
        ("a.csv", "good,pos\nwell done,pos\nbad*,neg\n", TONE),
        ("a.csv", "pos,neg\ngood,bad*\nwell done,\n", TONE),
        (
            "a.csv",
            "anger,joy\nmad,glad\nirate,merry\n",
            {"anger": ["mad", "irate"], "joy": ["glad", "merry"]},
        ),
        ("a.csv", "DicTerm,pos,neg\ngood,X,\nwell done,X,\nbad*,,X\n", TONE),
        (
            "a.csv",
            "word,care,harm\nhelp,0.5,0\nhurt,0,2\n",
            {"care": {"help": 0.5}, "harm": {"hurt": 2}},
        ),
        (
            "a.tsv",
            "a\tjoy\t1\na\tfear\t0\nb\tjoy\t0\nb\tfear\t1\nc\tjoy\t0\n",
            {"joy": ["a"], "fear": ["b"]},
        ),
        (
            "a.csv",
            "word,class,weight\nbad,neg,-2\ngood,pos,1\n",
            {"neg": {"bad": 2}, "pos": ["good"]},
        ),
        (
            "a.csv",
            MASTER + "LOSS,1,9,2009,0,0,0,0,1,x\nCLOSED,2,9,-2020,0,0,0,0,1,x\n"
            "MAY,3,9,0,0,2011,0,3,1,x\n",
            {"Negative": ["LOSS"], "Uncertainty": ["MAY"], "Weak_Modal": ["MAY"]},
        ),
    ],
)
def test_each_layout_is_read(read, name, content, expected):
    assert read(name, content).words == expected


def test_a_spreadsheet_is_read(tmp_path):
    writing.save(
        writing.Sheet(["word", "score"], [["good ", 2], ["bad", -0.5]]), tmp_path / "a.xlsx"
    )

    assert read_dictionary(tmp_path / "a.xlsx").words == SIGNED


def test_what_cannot_be_applied_is_left_out_with_a_note(read):
    liwc = read("a.dic", "%\n1\tx\n2\ty\n%\nlike\t(01 02)1/2\n(to) like\t1\nfine\t1\n")
    wordstat = read("a.cat", "A\n\tx (1)\n\t@RULE [x NEAR y /C 3] (1)\n")

    assert liwc.words == {"x": ["fine"], "y": ["like"]}
    assert "like, (to) like" in liwc.notes[0]
    assert wordstat == ({"A": ["x"]}, ["a.cat: Left out: 1 proximity rule."])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", "x", "not a kind of dictionary"),
        ("a.txt", "", "has no entries"),
        ("a.dic", "good\nbad\n", "between two lines"),
        ("a.dic", "%\n1\tx\n%\ngood\t2\n", "line 4: The category 2"),
        ("a.dic", "%\n1\tx\n%\ngood\n", "line 4: “good” has no category"),
        ("a.lc3", "good\n", "starts with a category"),
        ("a.ykd", "<dictionary><cnode>", "not valid XML"),
        ("a.ykd", '<!DOCTYPE d [<!ENTITY e "x">]><d>&e;</d>', "entities"),
        ("a.yml", "a:\n  - *ness\n", "line 2"),
        ("a.csv", "word,weight\ngood,2\nbad,much\n", "row 3: The weight of “bad”"),
        ("a.yml", "good: 2\nbad:\n", "“bad” has no weight"),
        ("a.tsv", "good\t2\nbad\t(2)\nawful\t(3)\n", "row 2: The weight of “bad”"),
        ("a.csv", "word,weight\n", "no rows"),
        ("a.csv", "word,weight\ngood,2\ngood,3\n", "two weights"),
        ("a.csv", "word,category\ngood,pos\nbad,\n", "row 3: “bad” has no category"),
        ("a.csv", "good,2,0.5\nbad,-2,0.7\nfine,1,0.3\n", "names its columns"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(read, name, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(name, content)


def test_a_pasted_list_loses_its_comments_and_a_doubtful_weight_is_refused():
    pasted = "; a list of good words\r\n- good, well done;#win\r\n 1,000 \r\n"

    assert split_entries(pasted) == ["good", "well done", "#win", "1,000"]
    with pytest.raises(Refusal, match="weight"):
        split_entries("abandon,-2\nable,1\n")


ENTRIES = st.text('ab1 ,;="#/*-.', min_size=1, max_size=6).map(tidy).filter(bool)


@given(st.dictionaries(ENTRIES, st.sampled_from([1, 1, 1, 0.25, -3, 0]), min_size=1, max_size=4))
def test_a_list_survives_the_editors_box_and_yaml(tmp_path_factory, weights):
    words, file = checked_words({"x": weights}), tmp_path_factory.getbasetemp() / "words.yaml"
    file.write_text(as_yaml(words))

    assert checked_words({"x": as_pasted(words["x"]) + "\n# a comment"}) == words
    assert checked_words(words) == read_dictionary(file).words == words


@pytest.fixture
def score(tmp_path):
    def score(words, texts, *options, file="texts.csv"):
        (tmp_path / "words.yaml").write_text(words)
        (tmp_path / file).write_text(texts)
        out = io.StringIO()
        call_command("score", tmp_path / "words.yaml", tmp_path / file, *options, stdout=out)
        return list(csv.DictReader(io.StringIO(out.getvalue())))

    return score


def test_score_prints_counts_shares_and_net_tone(score):
    rows = score(
        "hope: {good: 3}\nfear: [bad]", "id,text\n007,good or not bad\nNA,\n", "--negation"
    )

    assert rows[0] == {
        **{"id": "007", "tokens": "4", "hope": "1", "fear": "0"},
        **{"hope_share": "0.25", "fear_share": "0.0"},
        **{"hope_weighted_share": "0.75", "fear_weighted_share": "0.0", "net_tone": "1.0"},
    }
    assert (rows[1]["id"], rows[1]["tokens"], rows[1]["net_tone"]) == ("NA", "0", "")


def test_score_joins_nested_categories_and_counts_a_word_in_two_of_them_once(score):
    words, options = "a: {x: [tax], y: [tax*]}\nb: [war]", ["--positive", "a", "--negative", "b"]

    rows = score(words, "tax, war\n\ntaxes\n", "--depth", "1", *options, file="lines.txt")

    found = [(row["id"], row["a"], row["net_tone"]) for row in rows]
    assert found == [("1", "1", "0.0"), ("3", "1", "1.0")]
    with pytest.raises(SystemExit, match="Choose one of id, speech with --text"):
        score(words, "id,speech\n1,tax\n")

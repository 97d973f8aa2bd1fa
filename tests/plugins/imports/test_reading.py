import gzip
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rulekit.api import InputError
from rulekit.base.notices import collected_notes
from rulekit.data import files
from rulekit_sources.imports import read_rules
from tests.plugins.imports import writers
from tests.plugins.imports.writers import known_counts, random_rules, ratios_of, sides_of
from tests.support import ROOT


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("Pepper, Carrots -> Turkey, Chicken", {"Pepper", "Carrots"}, {"Turkey", "Chicken"}),
        ("a,b,,b→c", {"a", "b"}, {"c"}),
        ("1, 2 -> 3, 4, beer 0.5", {"1", "2"}, {"3", "4", "beer 0.5"}),
        ("a-->c", {"a"}, {"c"}),
        ("rules,support,count,\n7,{a,b} => {c},0.5,1,", {"a", "b"}, {"c"}),
        ("a ---> c", {"a"}, {"c"}),
        ("a ===> c  # a remark", {"a"}, {"c"}),
        ('a -> "size # 2"', {"a"}, {"size # 2"}),
        ("(a, b) -> (c)", {"a", "b"}, {"c"}),
        ("[a, b] -> [c]", {"a", "b"}, {"c"}),
        ("```csv\nlhs,rhs\na,c\n```", {"a"}, {"c"}),
        ("{} => {b}", set(), {"b"}),
        ("-> b", set(), {"b"}),
        ("{a, b}=>{c}", {"a", "b"}, {"c"}),
        ("income=>50K => pay=<=50K", {"income=>50K"}, {"pay=<=50K"}),
        ("[organic] milk -> dose [/day]", {"[organic] milk"}, {"dose [/day]"}),
        ("<b>x</b> -> =1+1", {"<b>x</b>"}, {"=1+1"}),
        ("007, 1.10 -> 7, 1.1", {"007", "1.10"}, {"7", "1.1"}),
        ("“salt, fine”, 12\" pizza -> baker's yeast", {"salt, fine", '12" pizza'}, {"baker's yeast"}),
        ('"a, b -> c"', {"a", "b"}, {"c"}),
        ("# a comment -> with an arrow\n#1 special -> tea", {"#1 special"}, {"tea"}),
        ("Shop rules\n\n1. a -> b (old)", {"a"}, {"b (old)"}),
        ("rule\na -> b", {"a"}, {"b"}),
        ("Rule;Note\na, b -> c;new", {"a", "b"}, {"c"}),
        ("| lhs | rhs |\n|---|---|\n| a, b | c |", {"a", "b"}, {"c"}),
        ("antecedents,consequents\n\"frozenset([u'a', u'b'])\",frozenset([u'c'])", {"a", "b"}, {"c"}),
        ('antecedent,consequent\n"[whole milk, b]",[c]', {"whole milk", "b"}, {"c"}),
        ('{"antecedent": ["a", "b"], "consequent": ["c"], "lift": 2}', {"a", "b"}, {"c"}),
        ("1,2 ==> 3 #SUP: 3 #CONF: 0,75", {"1", "2"}, {"3"}),
        ('"rules","support","count"\n"{12\\" pizza,b} => {c}",0.5,1', {'12" pizza', "b"}, {"c"}),
        (
            'antecedents,consequents\n"frozenset({\'salt, fine\', ""baker\'s yeast""})",frozenset({\'x\'})',
            {"salt, fine", "baker's yeast"},
            {"x"},
        ),
    ],
)
def test_one_rule_as_people_and_tools_write_it(write, text, x, y):
    assert sides_of(read_rules(write("rules.txt", text))) == [(x, y)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "The file is empty"),
        ("# only a comment\n", "holds no rules"),
        ("milk,bread\nmilk,tea\n", 'line 1: "milk,bread" is neither a rule'),
        ("a -> b\n\nc, d\n", 'line 3: "c, d" has no arrow'),
        ("a > b\nc -> d\n", 'line 1: "a > b" has no arrow'),
        ('"{a} => {b}",0.1,0.5,12\n', "line 1: .* needs a header row"),
        ("{a} => {b},0.1,0.5,12\n", "line 1: .* seems to end in figures"),
        ("rank  rule  count  conf\n1  a → b   35  0.18\n", "line 2: .* seems to end in figures"),
        ("a -> b (0.1, 0.5)\nb -> c, 0.1\nc -> d [support=0.1]", "line 1: .* seems to end in figures"),
        ("a -> b\na <-> c\n", "line 2: .* points both ways"),
        ("a <=> b\n", "line 1: .* points both ways"),
        ("a -> b -> c\n", "line 1: .* has 2 arrows"),
        ("a -> b\nc ->", "line 2: .* nothing after its arrow"),
        ("a -> b\nc, d -> d\n", 'line 2: "d" is on both sides'),
        ("{a} -> {b} (conf: 0.5, supp: 0.", "line 1: .* no closing bracket"),
        ("lhs,rhs,confidence\na,b,0.5\nb,c,1.5\n", "line 3: The confidence is 1.5, but must be a share from 0 to 1"),
        ("lhs,rhs,support\na,b,-0.1\n", "line 2: The support is -0.1"),
        ("lhs,rhs,count\na,b,2.5\n", "line 2: The count is 2.5, but must be a whole number"),
        ("lhs,rhs,lift\na,b,high\n", 'line 2: The lift "high" is not a number'),
        ("lhs,rhs,support,confidence\na,b,0.85,0.12\n", "line 2: The support .* is above the confidence"),
        ("antecedent,consequent\na,b,c\n", "line 2: This row has 3 cells, but the header has 2"),
        ("antecedent,consequent\na,b\nc,\n", "line 3: The consequent is missing"),
        ("lhs,rhs,support,lift\na,b,0.5,1\nb,c,0.", "line 3: The file ends in this row"),
        ("lhs,rhs\n\"frozenset({__import__('os').getcwd()})\",b\n", "line 2: .* is not a complete list"),
        (" 1. a=t 5 ==> b=t 7    conf:(1)\n", "line 1: The count .* is above the antecedent's count"),
        (" 1. a=t 5 ==> b=t 5    conf:(1)\n 2. a=t 5 ==> c=", "line 2: .* is not like Weka's"),
        ('[{"antecedent": ["a"], "consequent": [null]}]', 'row 1: "None" cannot be an item'),
        ('[{"antecedent": [["a"]], "consequent": ["b"]}]', "row 1: .* is not a list of items"),
        ('{"lhs": ["a"], "rhs": ["b"]}\n{"lhs": ["a"], "rhs": ["c"]}\n{"lhs": [', "line 3: This is not valid JSON"),
        ('[{"lhs": ["a"], "rhs": ["b"]},\n {"lhs": ["a"], "rhs": ["c"]},\n', "ends before its JSON array does"),
        ('{"concepts": {"Food": []}}', "Rules need the columns antecedent and consequent"),
        ('{"a": ' + "[" * 100_000, "nested too deeply"),
        ('<?xml version="1.0"?>\n<rdf/>', "holds no PMML AssociationModel"),
        ('<!DOCTYPE p [<!ENTITY a SYSTEM "secret.txt">]>\n<PMML>&a;</PMML>', "line 1: PMML has no use for entities"),
        ("<PMML>" + "<a>" * 1000, "nested more than 200 deep"),
        ('<PMML><AssociationModel>\n<AssociationRule antecedent="1" consequent="2"/></AssociationModel></PMML>',
         "line 2: The rule needs the <Itemset> with id '1'"),
    ],
    ids=lambda value: value[:30],
)  # fmt: skip
def test_a_wrong_file_is_refused_with_place_and_cause(write, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_rules(write("rules.txt", text))
    assert "rules.txt" in str(refusal.value)


def test_files_that_unpack_hugely_and_pickles_are_refused(write, tmp_path):
    pq.write_table(pa.table({"lhs": pa.nulls(9_000_000), "rhs": pa.nulls(9_000_000)}), tmp_path / "huge.parquet")
    write("huge.gz", gzip.compress(b"a -> b\n" * 150_000) * 80)
    write("rules.pkl", b"\x80\x04N.")
    for name, cause in {"huge.parquet": "unpacks", "huge.gz": "unpacks", "rules.pkl": "can run code"}.items():
        with pytest.raises(InputError, match=cause):
            read_rules(tmp_path / name)


@pytest.mark.parametrize("text", ["[]\n", "antecedents,consequents,support\n", "No large itemsets and rules found!\n"])
def test_a_search_that_found_nothing_gives_no_rules(write, text):
    assert len(read_rules(write("rules.txt", text))) == 0


def test_a_repeated_rule_is_kept_once_with_its_first_figures(write):
    with collected_notes() as notes:
        rules = read_rules(write("rules.txt", "a, b -> c (lift=2)\nc -> a\nb, a -> c (lift=3)\n"))
    assert sides_of(rules) == [({"a", "b"}, {"c"}), ({"c"}, {"a"})]
    assert ratios_of(rules, "lift")[0] == 2
    assert "line 3: This rule was given before. Left out 1 repeat." in notes[-1]


def test_support_under_the_oldest_mlxtend_header_is_the_antecedents(write):
    old = "antecedants,consequents,support,confidence,lift\nfrozenset({'a'}),frozenset({'b'}),0.8,0.75,1.25\n"
    later = "antecedants,consequents,antecedent support,support,confidence\n(a),(b),0.8,0.6,0.75\n"
    for text in (old, later):
        assert ratios_of(read_rules(write("rules.csv", text)), "support").tolist() == [0.6]


def test_wekas_items_are_cut_where_other_rules_show(write):
    text = (
        " 1. education=Some college frozen foods=t 9 ==> bread and cake=t 9    conf:(1)\n"
        " 2. bread and cake=t 12 ==> education=Some college 9    conf:(0.75)\n"
    )
    assert sides_of(read_rules(write("weka.txt", text)))[0][0] == {"education=Some college", "frozen foods=t"}


def test_pmml_items_of_several_fields_are_named_by_their_field(write):
    text = """<PMML><AssociationModel numberOfTransactions="10">
      <Item id="1" field="sex" category="Male" value="Male"/><Item id="2" field="pay" value="high"/>
      <Itemset id="1" support="0.5"><ItemRef itemRef="1"/></Itemset>
      <Itemset id="2" support="0.4"><ItemRef itemRef="2"/></Itemset>
      <AssociationRule antecedent="1" consequent="2" support="0.3" confidence="0.6"/></AssociationModel></PMML>"""
    rules = read_rules(write("model.pmml", text))
    assert (sides_of(rules), known_counts(rules)) == ([({"sex=Male"}, {"pay=high"})], [[10, 5, 4, 3]])


def test_a_folder_of_parts_is_one_set_and_errors_name_the_part(write):
    rules = random_rules(0, writers.PLAIN)
    for name, part in {"part-0.json": rules[:1], "part-1.json": [], "part-2.json": rules[1:]}.items():
        folder = write(f"out/{name}", writers.spark_lines(part)).parent
    write("out/_SUCCESS", "")
    write("out/.part-0.json.crc", b"\0\1")
    assert sides_of(read_rules(folder)) == [(set(rule.x), set(rule.y)) for rule in rules]
    write("out/part-3.json", '{"antecedent": ["a"], "consequent": ["b"], "confidence": 2}\n')
    with pytest.raises(InputError, match=r"part-3\.json, row 1"):
        read_rules(folder)


@pytest.mark.parametrize("name", ["write.csv", "mlxtend.csv", "spark.jsonl", "model.xml"])
def test_a_file_read_in_pieces_gives_the_same_rules(write, monkeypatch, name):
    writer, items = writers.FORMS[name]
    path = write(name, writer(random_rules(2, items, count=300)))
    whole = read_rules(path)
    monkeypatch.setattr(files, "BLOCK_BYTES", 700)
    pieces = read_rules(path)
    assert (sides_of(pieces), known_counts(pieces)) == (sides_of(whole), known_counts(whole))


@pytest.mark.parametrize("side", [frozenset, set, list, tuple, np.array])
def test_a_data_frame_is_read_and_left_as_it_was(side):
    expected = random_rules(0, writers.EVERYTHING)
    frame = writers.mlxtend_frame(expected, side)
    before = frame.to_csv()
    rules = read_rules(frame)
    assert sides_of(rules) == [(set(rule.x), set(rule.y)) for rule in expected]
    assert ratios_of(rules, "lift").tolist() == frame["lift"].tolist()
    assert frame.to_csv() == before


def test_an_error_in_a_data_frame_names_the_index_label():
    frame = pd.DataFrame({"antecedents": ["a", "b"], "consequents": ["b", None]}, index=[40, 47])
    with pytest.raises(InputError, match="the DataFrame, row 47: A side of this rule is missing"):
        read_rules(frame)


def test_other_objects_in_memory():
    counted = SimpleNamespace(lhs=(1,), rhs=("b",), count_full=3, count_lhs=4, count_rhs=5, num_transactions=10)
    columns = {"antecedent": [[1]], "consequent": [["b"]]}
    for source in ([counted], [((1,), ["b"])], [{"lhs": "1", "rhs": "b"}], columns, pa.table(columns)):
        assert sides_of(read_rules(source)) == [({"1"}, {"b"})]
    assert known_counts(read_rules([counted])) == [[10, 4, 5, 3]]


def test_the_examples_in_the_manual(write):
    page = (ROOT / "docs" / "rule-files.md").read_text(encoding="utf-8")
    rules = read_rules(write("rules.txt", page.split("## By hand")[1].split("```")[1]))
    assert sides_of(rules)[1:3] == [({"salt, fine", "age=[17,31)"}, {"income=>50K"}), (set(), {"bread"})]
    assert ratios_of(rules, "support")[3] == 0.02
    rows = [line.strip("| ").split(" | ") for line in page.split("\n") if line.startswith(("| 15 |", "| none |"))]
    for *figures, n_x, n in rows:
        rules = read_rules(write("rules.csv", "lhs,rhs,count,support,confidence,lift\na,b," + ",".join(figures)))
        assert [f"{count:,}" if count else "unknown" for count in known_counts(rules)[0][:2]] == [n, n_x]
    assert len(rows) == 3


def test_of_alike_sheets_only_one_named_rules_is_read():
    def workbook(*names):
        with pd.ExcelWriter("book.xlsx") as book:
            for name in names:
                pd.DataFrame({"lhs": [name], "rhs": ["b"]}).to_excel(book, sheet_name=name)
        return "book.xlsx"

    assert sides_of(read_rules(workbook("old", "Rules"))) == [({"Rules"}, {"b"})]
    with pytest.raises(InputError, match=r"old, new start alike\. Save the one"):
        read_rules(workbook("old", "new"))

import pytest

from riskproofs.errors import InputError
from riskproofs.io.tables import read_data

CLEAN = {"motor": [1250.5, -3, 0.25], "home": [7, 2000]}


@pytest.fixture
def read(tmp_path):
    def reading(text, **options):
        (tmp_path / "x.csv").write_bytes(text.encode())
        data = read_data(tmp_path / "x.csv", **options)
        return {name: x.tolist() for name, x in data.columns.items()}, " ".join(data.notes)

    return reading


@pytest.mark.parametrize(
    "text",
    [
        "motor,home\n1250.5,7\n-3,2000\n0.25,\n",
        "motor,home\n1250.5,7\n-3,2000\n0.25",
        "\ufeffmotor;home\r\n1250,5;7\r\n-3;2000\r\n0,25;\r\n",
        "motor;home\r1.250,5;7\r-3;2.000\r0,25\r",
        "sep=;\nmotor;home\n1 250,5;7\n−3;2\u00a0000\n,25;\n",
        "motor\thome\n1'250.5\t7\n3-\t2e3\n25%\t\n",
        "Losses, by line;;\nYear;2024;\n;;\nmotor;home;\n1250,5;7;\n;;\n\n-3;2000;\n0,25;;\n;;\n",
        'motor,home\n"$1,250.50",$7\n($3.00),"$2,000"\n$0.25,NA\n',
        'motor,home\n"1250,5",7\n-3,2000\n"0,25",\n',
        "date;motor;home\n31.01.2024;1250,5;7\n29.02.2024;-3;2000\n31.03.2024;0,25;\n",
        'note,motor,home\n"a;\nb",1250.5,7\n"""c""",-3,2000\n,0.25,\nTotal,1247.75,2007\n',
        ",motor,home\n0,1250.5,7\n1,-3,2000\n2,0.25,\n",
        "motor,home\nEUR,EUR\n 1250.5 , 7\n-3,2000\n0.25, \n",
    ],
)
def test_a_spreadsheets_file_reads_as_the_clean_one(read, text):
    assert read(text)[0] == CLEAN


def test_dates_saved_as_numbers_are_not_an_arm_unless_asked_for(read):
    text = "Date,motor\n45382,3\n45473,5\n"
    assert read(text) == ({"motor": [3, 5]}, "Left out as labels, which --column takes: Date.")
    assert read(text, columns=["Date"])[0] == {"Date": [45382, 45473]}


@pytest.mark.parametrize("title", ["", "Losses\n", "Losses, in euros\n\n"])
def test_one_column_with_decimal_commas(read, title):
    assert read(f"{title}loss\n1,5\n2\n3,25\n")[0] == {"loss": [1.5, 2, 3.25]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\n5;6\n1.234;7\n", r"line 3: '1.234' .* 1.234 or 1234; pass --decimal"),
        ("a\n1,234\n5\n", r"line 2: '1,234' .* 1234 or 1.234; pass --decimal"),
        ('t,a\n"x\ny",1\n\nz,oops\nw,3\n', "line 5: 'oops' in the column 'a'"),
        ("a,b\n1,2\n3,-\n4,5\n", "line 3: '-' in the column 'b'"),
        ("a,b\n1,2\n3,inf\n4,5\n", "line 3: 'inf'"),
        ("a,b\n1,2\n3,1e999\n", "line 3: '1e999'"),
        ("a\n#DIV/0!\n1\n2\n", "line 2: '#DIV/0!'"),
        ("a;b\n1,5;2\n2.5;3\n", "line 3: '2.5' .* decimal comma"),
        ("a,b\n1,2\n1,234,5\n", "line 3: '5' lies beyond the 2 columns"),
        ("a,b\n" + "1,2\n" * 300 + "1,234,5\n", "line 302: '5' lies beyond"),
        ("a,b\n$1,2\n€3,4\n", "line 3: '€3' .* one currency"),
        ('a,b\n1,2\n"3,4\n5,6\n', "line 3: a quotation mark"),
        ("2023,2024\n1.5,2\n", "line 1: .*--header 1 .* --header 0"),
        ("a,a\n1,2\n", "two columns are named 'a'"),
        ("a,b\n", "no numbers"),
        ("", "no numbers"),
        ("," * 2001 + "1\n", "the limit is 2000"),
    ],
)
def test_doubt_is_a_message_with_its_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_options_settle_the_doubt(read):
    assert read("a,b\n1.234,7\nNA,8\n")[0]["a"] == [1.234]
    assert read("a;b\n1.234;7\n", decimal="point")[0] == {"a": [1.234], "b": [7]}
    assert read("a;b\n1.234;7\n", decimal="comma")[0] == {"a": [1234], "b": [7]}
    assert read("2023,2024\n1.5,2\n", header=1)[0] == {"2023": [1.5], "2024": [2]}
    assert read("2023,2024\n1.5,2\n", header=0)[0]["column 2"] == [2024, 2]
    assert read("a,b\n1,2\n3,oops\n", columns=["a"])[0] == {"a": [1, 3]}
    with pytest.raises(InputError, match="no column 'c'; it has a, b"):
        read("a,b\n1,2\n", columns=["c"])
    with pytest.raises(InputError, match="no column names"):
        read("\na,b\n1,2\n", header=1)


def test_a_late_number_settles_the_decimal_mark(read):
    assert read("a;b\n" + "1.234;1\n" * 500 + "0,5;1\n")[0]["a"][0] == 1234


def test_what_is_left_out_is_said(read):
    _, notes = read("day,a\nMon,1\nTue,NA\nWed,2\nTotal,3\n")
    assert "not numeric: day" in notes and "1 marked as missing" in notes and "'Total'" in notes

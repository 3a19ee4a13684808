"""Files as people save them give the clean file's value, or a remedy that gives it."""

import json
import re
import shlex
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

import riskproofs
from riskproofs.cli import main
from riskproofs.laws.notation import parse_arm

SAMPLES = Path(__file__).parents[1] / "data" / "tables"


@pytest.fixture
def run(tmp_path):
    def running(file, options="", command="evaluate mean"):
        if isinstance(file, str) and "\n" in file:
            (tmp_path / "x.csv").write_text(file, encoding="utf-8")
            file = tmp_path / "x.csv"
        words = [*command.split(), "--json", "--data", str(SAMPLES / file), *shlex.split(options)]
        result = CliRunner().invoke(main, words)
        assert result.exit_code in (0, 2), result.exception
        return result.stderr if result.exit_code else json.loads(result.stdout)["values"]

    return running


def rows(*lines):
    return "".join(f"{line}\n" for line in lines)


BODY = ["A,100", "B,200", "C,400", "D,500"]
CLAIMS = ["Motor,1317.25", "Fire,208.4", "Marine,4410", "Home,64.35"]  # 6,000 in all


@pytest.mark.parametrize(
    ("file", "values"),
    [
        ("total-above-footer.csv", {"paid": 300.4}),
        ("total-first.csv", {"paid": 300}),
        ("subtotals.csv", {"Sum of paid": 300}),
        ("units-row.csv", {"Paid": 105, "Incurred": 159}),
        ("id-columns.csv", {"paid": 5700}),
        ("blank-first-row.csv", {"ge": 0.0102, "ibm": 0.014}),
        ("accounting-zero.csv", {"paid": 237.5}),
        ("windows-1252.csv", {"paid": 200}),
        (rows("x;paid", "A;1.200,50 kr.", "B;kr. 99,50"), {"paid": 650}),
        (rows("x;paid", "A;1 200,50 zł", "B;-200,50 zł", "C;- zł"), {"paid": 1000 / 3}),
        (rows("x;paid", "A;R$ 1.200,50", "B;-R$ 200,50"), {"paid": 500}),
        (rows("x,paid", 'A," $(1,200.00)"', "B, $ -  "), {"paid": -600}),
        (rows("x,paid", *BODY, "Gesamtergebnis Summe,1200"), {"paid": 300}),
        (rows("x,paid", *BODY, "TOTAAL:,1200", "Average,300"), {"paid": 300}),
        (rows("x,paid", "Total a,300", *BODY[:2], "Total b,900", *BODY[2:]), {"paid": 300}),
        (rows("Year,paid", "2021,5", "2022,9", "Total,14"), {"paid": 7}),
        (rows("x,paid,ratio", "A,10,.5", "B,30,.7", "Total,40,.65"), {"paid": 20, "ratio": 0.6}),
        (rows("paid", "100", "300", "", "Source: claims system", "(2 rows)"), {"paid": 200}),
        (rows("x,paid", *BODY, "Source: claims, motor, all regions"), {"paid": 300}),
        (rows("x,paid", ",£'000", *BODY), {"paid": 300}),
        (rows("x,paid", "Unit,EUR m", *BODY), {"paid": 300}),
        (rows("Paid claims", "As at,31/12/2024", "", "x,paid", *BODY), {"paid": 300}),
        (rows("Motor,Motor", "paid,due", "1,5", "4,7"), {"paid": 2.5, "due": 6}),
        (rows("Age,Month,PolicyID,paid", "34,1,881,5", "61,7,17,9"), {"paid": 7}),
        (rows("Amount paid", "1 168", "832"), {"Amount paid": 1000}),
        (rows("a\tb", "0.25\t1.234", "0.35\t2.766"), {"a": 0.3, "b": 2}),
        (rows("a,b", "100,200", "300,", "500,600"), {"a": 300, "b": 400}),
        (rows("x,paid", *CLAIMS, "General liability,9000"), {"paid": 3000}),
        (rows("x,paid", ",(000)", *BODY), {"paid": 300}),
        (rows("x,a,b", ",-,$", "A,1,5", "B,4,7"), {"a": 2.5, "b": 6}),
        # Sums that chance gives
        (rows("x", "100", "200", "300"), {"x": 200}),
        (rows("x", "1", "2", "3", "6"), {"x": 3}),
        (rows("x", "100", "200", "300", "50", "350", "20"), {"x": 170}),
        (rows("x", *["0", "1", "1", "2", "0", "3", "1", "4", "0"]), {"x": 4 / 3}),
        (rows("x,paid", *BODY, "E,1200"), {"paid": 480}),
        (rows("Year,paid", "2021,10", "2022,25", "2023,40", "2024,75"), {"paid": 37.5}),
        (rows("x,paid", "Max Meyer,5", "Totally Ltd,9", "Summers,1"), {"paid": 5}),
        (rows("a,b", "1,10", "2,20", "3,60"), {"a": 2, "b": 30}),
        (rows("x,claim_count,Total", "A,3,10", "B,5,20"), {"claim_count": 4, "Total": 15}),
        (rows("x,Paid to date", "A,1200", "B,300"), {"Paid to date": 750}),
        (rows("x,paid", "Intermediary Total,300", *BODY[:2]), {"paid": 150}),
        (rows("Year,Count", "2023,12", "2024,30"), {"Count": 21}),
        (rows("Amount paid", "EUR 12", "EUR 30"), {"Amount paid": 21}),
        (rows("x,paid", "Motor,100", "Fire,200", "Home,300"), {"paid": 200}),
    ],
)
def test_one_plausible_reading_is_taken(run, file, values):
    assert run(file) == pytest.approx(values)


@pytest.mark.parametrize(
    ("file", "remedy", "values"),
    [
        ("month-column.csv", "--decimal comma", {"Schaden": 3862.5}),
        ("write-off.csv", "--all-rows", {"claim": 3, "paid": 9160}),
        ("spaces.csv", "--separator space", {"loss": 356.75}),
        ("spaces.csv", "--separator none", {"year loss": 2856.75}),
        ("probabilities.csv", "--weights probability", {"loss": 19}),
        ("probabilities.csv", "--weights none", {"loss": 1100 / 3, "probability": 1 / 3}),
        (rows("Schaden;W", "0;90%", "100;10%"), "--weights W", {"Schaden": 10}),
        (rows("claims,Count", "0,6", "1,3", "4,1"), "--weights Count", {"claims": 0.7}),
        (rows("Periode;x", "2024.1;1.200", "2024.2;800"), "--decimal comma", {"x": 1000}),
        (rows("paid", "100", "200", "400", "500", "1200"), "--skip 6", {"paid": 300}),
        (rows("paid", "100", "200", "400", "500", "1200"), "--all-rows", {"paid": 480}),
        (rows("paid", "1200", "100", "200", "400", "500"), "--skip 2", {"paid": 300}),
        (rows("x", 100, 200, 300, 400, 500, 900, 1200), "--skip 4,7,8", {"x": 300}),
        (rows("x", *["100", "200", "300", "400", "500", "900"]), "--skip 4,7", {"x": 300}),
        (rows("x", "101.5", "200.25", "301.75", "1.25"), "--skip 4", {"x": 101}),
        (rows("x,paid", *BODY, ",1200"), "--skip 6", {"paid": 300}),
        (rows("x,paid", *BODY, "Keskiarvo,300"), "--skip 6", {"paid": 300}),
        (rows("x,paid", *BODY, "Total,9000"), "--skip 6", {"paid": 300}),
        (rows("x,paid", *BODY[:2], ",300", *BODY[2:]), "--skip 4", {"paid": 300}),
        (rows("x,paid", *CLAIMS, "Yhteensä,6000"), "--skip 6", {"paid": 1500}),
        (rows("x,paid", "合計,6000", *CLAIMS), "--skip 2", {"paid": 1500}),
        (rows("x,paid", *CLAIMS, "Source: ledger,2024"), "--skip 6", {"paid": 1500}),
        (rows("x,paid", *CLAIMS, "Median,762.8", "Max,4410"), "--skip 6,7", {"paid": 1500}),
        (rows("Year,paid", "2021,5", "2022,9", "Razem,14"), "--skip 4", {"paid": 7}),
        (rows("id,kind,x", "1,Part,1", "2,Part,2", "3,Total,3"), "--all-rows", {"x": 2}),
        (rows("x,paid", *BODY[:2], "x,paid", *BODY[2:]), "--skip 4", {"paid": 300}),
        (rows("x,paid", "Z,pending", *BODY), "--skip 2", {"paid": 300}),
        (rows("paid", "about 12.5", "100", "300"), "--skip 2", {"paid": 200}),
        (rows("x,a,b", "A,-,-", "B,1,5", "C,4,7"), "--skip 2", {"a": 2.5, "b": 6}),
        (rows("x,paid", "Motor,120", "Fire,250", "Razem,370"), "--skip 4", {"paid": 185}),
        (rows("x,paid", *CLAIMS, "", "Exchange rate,1.1"), "--skip 7", {"paid": 1500}),
        (rows("x", 100.4, 200.4, 400.4, 500.4, 1202), "--skip 6", {"x": 300.4}),
        (rows("x", 100, 200, 450, 750, 250), "--skip 5,6", {"x": 250}),
        (rows("x,pct", "0,90", "100,9", "1000,1"), "--weights pct", {"x": 19}),
        (rows("x,Number of claims", "0,3", "8,1"), "--weights 'Number of claims'", {"x": 2}),
        (rows("Claims", "year loss", "1 168", "2 210"), "--separator space", {"loss": 189}),
        (rows("line  loss", "A  1680", "B  210"), "--separator space", {"loss": 945}),
        (rows("paid", 100, 200, "about 300"), "--skip 4", {"paid": 150}),
        (rows("x,paid", *CLAIMS, "Number of claims,4"), "--skip 6", {"paid": 1500}),
        (rows("x,paid", *CLAIMS, "Records,4"), "--skip 6", {"paid": 1500}),
        (rows("x,paid", *CLAIMS, "Exchange rate,1.1"), "--skip 6", {"paid": 1500}),
        (rows("x,paid", *CLAIMS, "", "Limit,5000", "Excess,70"), "--skip 7,8", {"paid": 1500}),
        (rows("x,paid", *BODY, "Limit,5000", "Excess,70"), "--skip 6,7", {"paid": 300}),
        (rows("x,paid", *CLAIMS, "Total,6000", "Ceded,-900"), "--skip 6,7", {"paid": 1500}),
        (rows("x,paid", *CLAIMS, "x,2024", "Ceded,-900"), "--skip 6", {"paid": 1020}),
        (rows("paid", 100, 200, "Total", 300), "--skip 4,5", {"paid": 150}),
        (rows("a,b", "(1),(2)", "10,30", "20,70"), "--skip 2", {"a": 15, "b": 50}),
        (rows("a,b", "1,200", "300,", "599,"), "--separator comma", {"a": 300, "b": 200}),
        (rows("Return period,x", "10,5", "50,9"), "--weights none", {"Return period": 30, "x": 7}),
        (rows("Report,Motor", "x,paid", *BODY), "--header 2", {"paid": 300}),
        (rows("Paid", "x,2023", "A,1", "B,5"), "--header 2", {"2023": 3}),
        (rows("x,2023,2024", ",$m,$m", "A,1,2", "B,5,8"), "--header 1", {"2023": 3, "2024": 5}),
    ],
)
def test_doubt_stops_with_a_remedy_that_works(run, file, remedy, values):
    assert re.search(rf"{remedy}\s", run(file))
    assert run(file, remedy) == pytest.approx(values)


@pytest.mark.parametrize(
    "body",
    [
        ["A,1,200", "B,300,", "C,600,"],
        ["A,1,200.50,", "B,300,", "C,600,"],
        ["A,1,200", "B,300,open", "C,600,closed"],
        ["A,150,000", "B,300", "C,600"],
    ],
)
@pytest.mark.parametrize("options", ["", "--column paid"])
def test_a_number_that_spills_into_the_next_column_stops(run, body, options):
    assert re.search("line 2: .* may be one number", run(rows("x,paid,note", *body), options))


def test_a_spill_that_shifts_other_numbers_stops(run):
    assert "line 2: '1,200'" in run(rows("x,paid,fee,note", "A,1,200,5,", "B,300,7,", "C,600,2,"))


@pytest.mark.parametrize("name", ["exceedance probability", "OEP", "ReturnPeriod", "cdf", "q"])
def test_a_curve_is_neither_a_sample_nor_weights(run, name):
    file = rows(f"loss,{name}", "10,0.9", "100,0.5", "1000,0.1", "5000,0.01")
    assert "a curve is no sample" in run(file)
    assert "own probability" in run(file, f"--weights '{name}'")


def test_exposures_are_scaled(run):
    assert run(rows("x,exposure", "0,0.5", "30,1"), "--weights exposure") == {"x": 20}


def test_a_workbook_is_read_for_what_it_stores(run, tmp_path):
    def saved(*column):
        book = openpyxl.Workbook()
        for cell in ["x", *column]:
            book.active.append([cell])
        book.save(tmp_path / "x.xlsx")
        return tmp_path / "x.xlsx"

    assert "line 4: '=A2*3'" in run(saved(1, 5, "=A2*3"))  # never calculated
    assert run(saved(0.95, 1, 5), "--header 2") == {"0.95": 3}
    assert "--decimal comma" in run(saved(2.5, "1.234"))  # a stored number shows no mark
    assert run(saved(2.5, "1.234"), "--decimal comma") == {"x": 618.25}
    assert run(saved(-0.05, 1.5e-7, 3e20, -3e20)) == {"x": pytest.approx(-0.04999985 / 4)}


def test_labels_never_win_a_mixture(run):
    command = "mixture cvar --param alpha=0.9 --minimise"
    assert run("id-columns.csv", command=command) == pytest.approx({"paid": 15000})
    for labels in (["2021", "2022", "2024"], ["1", "2", "3"], ["5k", "7k", "2k"]):
        file = rows("Vuosi,paid", *(f"{x},{9000 * i}" for i, x in enumerate(labels)))
        remedy = run(file, command=command).partition("as in ")[2]
        assert run(file, remedy, command) == pytest.approx({"paid": 18000})


@pytest.mark.parametrize("day", ["31.03.2024", "31. 3. 2024.", "2024-03-31", "31/03/2024", "12:30"])
def test_dates_are_no_rivals(run, day):
    assert run(rows("on;a;b", f"{day};5;2", f"{day};9;4"), command="mixture mean")["a"] == 7


def test_a_column_of_totals_is_no_rival_unasked(run):
    file, command = rows("a,b,Total", "5,1,6", "9,3,12"), "mixture mean"
    assert run(file, run(file, command=command).partition("as in ")[2], command) == {"a": 7, "b": 2}


@pytest.mark.parametrize(
    ("command", "value"),
    [
        ("evaluate cvar --param alpha=0.95", 280),
        ("evaluate negative-variance", 19**2 - 10900),
        ("mixture cvar --param alpha=0.95", 280),
    ],
)
def test_weights_are_probabilities_or_counts(run, command, value):
    counts = rows("loss,n", "0,45", "100,9", "5000,0", "1000,1", "0,45", "Total,100")
    assert run("probabilities.csv", "--weights probability", command) == {
        "loss": pytest.approx(value)
    }
    assert run(counts, "--weights n", command) == {"loss": pytest.approx(value)}


@pytest.mark.parametrize("alpha", ["0.7", "0.8", "0.9"])
def test_a_weighted_quantile_falls_as_on_the_exact_law(run, alpha):
    file = rows("x,p", "0,0.7", "10,0.1", "50,0.1", "90,0.1")
    exact = riskproofs.evaluate("value-at-risk", "{0: .7, 10: .1, 50: .1, 90: .1}", alpha=alpha)
    assert run(file, "--weights p", f"evaluate value-at-risk --param alpha={alpha}") == {"x": exact}


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (rows("x,w", "5,1", "7,-1"), "line 3: give this row a weight"),
        (rows("x,w", "5,1", "7,"), "line 3: give this row a weight"),
        (rows("x,w", "5,0.06", "7,0.04"), "add a row for the other 0.9"),
        (rows("x,v", "5,1"), "no column 'w'"),
    ],
)
def test_bad_weights_stop(run, file, message):
    assert message in run(file, "--weights w")


def test_an_experiments_arm_takes_weights():
    with pytest.raises(riskproofs.InputError, match="options are keys"):
        parse_arm("probabilities.csv:loss", SAMPLES)
    arm = parse_arm({"data": "probabilities.csv", "weights": "probability"}, SAMPLES)
    assert arm.probabilities.tolist() == [0.9, 0.09, 0.01]
    plain = parse_arm({"data": "probabilities.csv", "column": "loss", "weights": "none"}, SAMPLES)
    assert plain.to_json() != arm.to_json()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(run, tmp_path, encoding):
    (tmp_path / "e.txt").write_bytes("Größe €\tb\r\n€100\t1\r\n€300\t5\r\n".encode(encoding))
    assert run(tmp_path / "e.txt") == {"Größe €": 200, "b": 3}


def test_workbooks(run, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "x.xlsx"
    for row in [["Claims"], [], ["x", "paid", "tiny"], ["A", 1.234, 1e-12], ["B", 2.766, 3e-12]]:
        book.active.append(row)
    book.active.append(["Total", 4])
    book.create_sheet("Notes").append(["As at year end"])
    book.save(path)
    assert run(path) == pytest.approx({"paid": 2, "tiny": 2e-12}, rel=1e-12, abs=0)
    for row in [["y"], [1], ["#DIV/0!"], [5]]:
        book["Notes"].append(row)
    book.save(path)
    assert "--sheet NAME" in run(path)
    assert run(path, "--sheet Sheet")["paid"] == 2
    assert "line 4: '#DIV/0!'" in run(path, "--sheet Notes")
    path.write_bytes(b"PK not a workbook")
    assert "damaged" in run(path)

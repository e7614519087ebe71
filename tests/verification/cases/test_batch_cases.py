import csv
from contextlib import suppress
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from rex.errors import InputError
from tests.values import CASES, ENCODINGS, mistyped, sharing_fixtures
from verification.cases.batch_cases import BatchCase, read_cases

NAMES = st.text('aé1,;"/', min_size=1, max_size=5)
FILES = st.lists(NAMES, min_size=1, max_size=2)


@sharing_fixtures
@given(
    st.lists(
        st.builds(BatchCase, NAMES, FILES, FILES),
        min_size=1,
        max_size=3,
        unique_by=lambda case: case.name,
    ),
    st.permutations(["case", "role", "file"]),
    st.sampled_from(",;\t"),
    CASES,
    ENCODINGS,
)
def test_any_cases_read_back_from_their_table(
    tmp_path, cases, columns, separator, change_letter_case, encoding
):
    with (tmp_path / "a.csv").open("w", encoding=encoding, newline="") as file:
        table = csv.DictWriter(file, columns, delimiter=separator)
        table.writerow({column: change_letter_case(column) for column in columns})
        for role, case in product(("known", "questioned"), cases):
            for name in getattr(case, role):
                table.writerow({"case": case.name, "role": change_letter_case(role), "file": name})
    assert read_cases(tmp_path / "a.csv") == cases


@sharing_fixtures
@given(mistyped("case,role,file\n1,known,a.png\n1,reference,b.png\n1,questioned,c.png\n"))
def test_a_damaged_table_gives_whole_cases_or_is_refused(tmp_path, text):
    (tmp_path / "a.csv").write_text(text, "utf-8")
    with suppress(InputError):
        for case in read_cases(tmp_path / "a.csv"):
            assert all([case.name, case.known, case.questioned, *case.known, *case.questioned])

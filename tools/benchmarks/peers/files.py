"""pandas, with its fastest engines for XLSX. Each result is a row count."""

import pandas

from harness import run_job, time_repeatedly


def read_table(file):
    if file.endswith(".xlsx"):
        return pandas.read_excel(file, engine="calamine", dtype=str)
    return pandas.read_csv(file, dtype=str)


def read_rows(file):
    return time_repeatedly(lambda: len(read_table(file)))


def write_rows(file, out):
    table = read_table(file)

    def write_table():
        if out.endswith(".xlsx"):
            table.to_excel(out, index=False, engine="xlsxwriter")
        else:
            table.to_csv(out, index=False)
        return len(table)

    return time_repeatedly(write_table)


run_job(globals())

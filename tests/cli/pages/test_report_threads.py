"""The page tells ranks from threads, and its means add up, as the command line's do."""

from browsing import close, column, report
from profiles import per_rank, write

HYBRID = """path,rank,thread,time [s]
main/serial,0,0,3
main/loop,0,0,6
main/loop,0,1,2
main/wait,0,1,4
main/serial,1,0,1
main/loop,1,0,3
main/loop,1,1,3
"""


def test_ranks_and_threads_each_have_their_balance(visit):
    page = visit(report(write("hybrid.csv", HYBRID)))
    found = page.findings()
    assert "serial is least balanced: 3 s on one rank against a mean of 2 s" in found["Balance"]
    assert (
        "loop is least balanced: 6 s on one thread against a mean of 4 s" in found["Thread balance"]
    )
    page.go("Call tree")
    page.press("Exclusive")
    (loop,) = (row for row in page.rows("Call tree") if row[0].endswith("loop"))
    assert loop[3:] == ["3 s", "4 s", "1.14", "1.50"]  # 4 / 3.5, and 6 / 4


def test_a_region_that_a_run_lacks_counts_as_0(visit):
    per_rank("runs/1.cali", "main 1 {solve 10}")
    per_rank("runs/2.cali", "main 1 {solve 10, checkpoint 30}")
    page = visit(report("runs"), "view=tree")
    assert column(page.csv("Call tree"), "inclusive [s]") == close(
        {"main": 26, "main/solve": 10, "main/checkpoint": 15}
    )


def test_a_mean_over_threads_is_called_so(visit):
    one_rank = "path,rank,thread,time [s]\nloop,0,0,6\nloop,0,1,2\nrest,0,1,4\n"
    cost = visit(report(write("threads.csv", one_rank))).findings()["Cost"]
    assert "loop costs most: 4 s" in cost and cost.endswith("the mean over the working threads.")
    cost = visit(report(write("hybrid.csv", HYBRID))).findings()["Cost"]
    assert cost.endswith("the mean over the ranks and their working threads.")

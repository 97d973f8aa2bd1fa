"""Studies whose store, or whose data, is on a PostgreSQL server."""

import pytest

from rulekit.base.errors import RulekitError
from rulekit.study import run_study
from tests.postgres import PASSWORD, execute


def test_a_study_goes_on_after_a_dead_process_and_then_computes_nothing(postgres, shop, calls, whole):
    (shop / "trap-50").write_text("die")
    with pytest.raises(RulekitError, match="worker process died"):
        run_study(shop / "study.yaml", db=postgres, jobs=2)
    (shop / "trap-50").unlink()
    first = run_study(shop / "study.yaml", db=postgres, jobs=2)
    assert first.reused >= 1
    work = calls("mined"), calls("scored")
    again = run_study(shop / "study.yaml", db=postgres, jobs=2)
    assert (again.runs, again.reused, (calls("mined"), calls("scored"))) == (first.runs, 4, work)
    assert execute(postgres, "SELECT count(*) FROM rulekit_runs") == [(4,)]
    for there, here in zip(first.runs, run_study(shop / "study.yaml").runs, strict=True):
        assert whole(there.id, "--db", postgres) == whole(here.id)


def test_a_sweep_over_databases_notices_new_rows_and_shows_no_password(postgres, cli, write):
    execute(postgres, "CREATE TABLE sales AS SELECT * FROM (VALUES (1, 'a'), (1, 'b'), (2, 'a')) AS t (basket, item)")
    settings = "query: SELECT * FROM sales\nlayout: long\nmin_support: 1"
    study = write("study.yaml", f"{settings}\nsweep:\n  data_url: ['{postgres}']")
    first = cli("run", study, "--db", postgres, "--format", "json")
    execute(postgres, "INSERT INTO sales VALUES (2, 'c')")
    second = cli("run", study, "--db", postgres, "--format", "json")
    assert [outcome.json()[0]["rules"] for outcome in (first, second)] == [2, 4]
    assert PASSWORD not in first.out + first.err + cli("spec", "--db", postgres).out

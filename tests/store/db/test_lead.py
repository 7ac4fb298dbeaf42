from store.application import Diary
from tests.faults.servers import until


def test_one_holds_the_lead_until_it_leaves(database_url):
    with Diary(database_url) as one, Diary(database_url) as other, other.database.lead() as waits:
        with one.database.lead() as leads:
            assert [leads(), waits(), leads(), waits()] == [True, False, True, False]
        assert until(waits)

from tests.results.report.browser import browser as browser
from tests.results.support import full_lake as full_lake
from tests.results.support import lake as lake
from tests.results.weeks import weeks as weeks
from tests.results.weeks import weeks_lake as weeks_lake

from tests.results.report.browser import browser as browser
from tests.results.support import full_lake as full_lake
from tests.results.support import lake as lake

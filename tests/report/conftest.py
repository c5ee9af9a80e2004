from tests.analysis.support import full_lake as full_lake
from tests.analysis.support import lake as lake
from tests.report.browser import browser as browser

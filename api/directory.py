"""Every route of the JSON interface, and the directory that also holds the pages."""

from api.http.switchboard import Directory
from api.monitoring.metrics import METRICS
from api.routes.campaigns import CAMPAIGN_ROUTES
from api.routes.commands import COMMANDS
from api.routes.members import MEMBER_ROUTES
from api.routes.reads import READS
from api.routes.roster import IMPORT_ROSTER
from api.routes.stream import STREAM
from api.web.routes import PAGE_ROUTES

ROUTES = (*CAMPAIGN_ROUTES, *MEMBER_ROUTES, *READS, STREAM, *COMMANDS, METRICS, IMPORT_ROSTER)
DIRECTORY = Directory.of((*ROUTES, *PAGE_ROUTES))

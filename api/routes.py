"""Every route of the JSON interface, and the directory that also holds the pages."""

from api.campaigns import CAMPAIGN_ROUTES
from api.commands import COMMANDS
from api.members import MEMBER_ROUTES
from api.metrics import METRICS
from api.reads import READS
from api.rosters.upload import IMPORT_ROSTER
from api.stream import STREAM
from api.switchboard import Directory
from api.web.routes import PAGE_ROUTES

ROUTES = (*CAMPAIGN_ROUTES, *MEMBER_ROUTES, *READS, STREAM, *COMMANDS, METRICS, IMPORT_ROSTER)
DIRECTORY = Directory.of((*ROUTES, *PAGE_ROUTES))

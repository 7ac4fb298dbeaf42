"""Every route of the JSON interface."""

from api.campaigns import CAMPAIGN_ROUTES
from api.commands import COMMANDS
from api.members import MEMBER_ROUTES
from api.reads import READS
from api.switchboard import Directory

ROUTES = (*CAMPAIGN_ROUTES, *MEMBER_ROUTES, *READS, *COMMANDS)
DIRECTORY = Directory.of(ROUTES)

"""The service record. Importing this adds its route to the reads."""

from api.routes.reads import read
from projections.service_record import service_record

read("/characters/{id}/record", service_record, "Read a hero's service record")

"""The link that signs someone in."""

import segno
from markupsafe import Markup

from api.web.lan_address import LanAddress


def sign_in_link(address: LanAddress, token: str) -> tuple[str, Markup]:
    """As text, and as a QR code."""
    link = f"{address.origin}/sign-in#{token}"
    # Dark on white in either theme: not every camera reads a code the other way round.
    return link, Markup(segno.make_qr(link).svg_inline(dark="#000", light="#fff", omitsize=True))

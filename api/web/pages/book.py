"""The book and a night's recap, as pages that print whole. They are sent as they are written."""

from fastapi import Response

from api.http.addresses import NightNumber
from api.http.dependencies import Viewer
from api.web.page import AtMoment, PageContext, page_router
from api.web.rendering import render_in_pieces
from projections.story.book import Book, Recap

router = page_router()


@router.get("/book")
def book(caller: Viewer, query: AtMoment) -> Response:
    p = PageContext(caller, query)
    told = Book(p.r, p.translator)
    return render_in_pieces(caller.request, "book.html", p.language, p=p, told=told)


@router.get("/game-nights/{night}/recap")
def recap(caller: Viewer, night: NightNumber, query: AtMoment) -> Response:
    p = PageContext(caller, query)
    told = Recap(p.r, p.translator, night)
    return render_in_pieces(caller.request, "recap.html", p.language, p=p, told=told)

"""Small made-up PDFs."""

import zlib

LEFT, RIGHT = 60, 310
FIRST = [
    "Owls hunt at night, when the fields are dark and",
    "quiet and the mice come out of their holes to eat.",
    "Very little is known about how they get the infor-",
    "mation that they need to strike at what they have",
    "heard. We watched ten barn owls for a whole year",
    "and wrote down all that they did while they were",
]
SECOND = [
    "awake and on the wing over the fields near by us.",
    "They turned their heads before each of the dives,",
    "and they seldom missed the mouse that they chose.",
    "Rain made them stay at home for the entire night.",
]
LAST = [
    "Owls hear well enough to hunt with no light at all,",
    "which no other bird in the same fields can also do.",
]


PLAIN, BOLD, ITALIC, SANS = range(4)
FONTS = ("Times-Roman", "Times-Bold", "Times-Italic", "Helvetica")
PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def drawn(page):
    return "\n".join(
        item
        if isinstance(item, str)
        else "BT /F{3:d} {2} Tf {0} {y} Td ({4}) Tj ET".format(*item, y=842 - item[1])
        for item in page
    )


def pdf(*pages, trailer="", title="", entries="", embedded=((), "0 0 595 842"), bookmarks=()):
    """Each page is a list of (x, y from the top, size, font, text) and of PDF operators.

    `entries` go in each page's dictionary. `/Inner Do` draws `embedded`: a page and its frame.
    """
    fonts = "".join(
        f"/F{n} <</Type/Font/Subtype/Type1/BaseFont/{name}>>" for n, name in enumerate(FONTS)
    )

    def stream(page, entries=""):
        packed = zlib.compress(drawn(page).encode("latin-1")).decode("latin-1")
        return f"<<{entries}/Length {len(packed)}/Filter/FlateDecode>>\nstream\n{packed}\nendstream"

    first = 5 + len(bookmarks)
    kids = " ".join(f"{first + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines 4 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        stream(embedded[0], f"/Subtype/Form/BBox[{embedded[1]}]/Resources<</Font<<{fonts}>>>>"),
        "<</First 5 0 R>>" if bookmarks else "<<>>",
    ]
    for number, title in enumerate(bookmarks, 6):
        objects.append(f"<</Title({title}){f'/Next {number} 0 R' * (number < first)}>>")
    for page in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<<{fonts}>>/XObject<</Inner 3 0 R>>>>{entries}>>",
            stream(page),
        ]
    objects.append(f"<</Title({title})>>")
    trailer += f"/Info {len(objects)} 0 R"
    text, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    ending = f"trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF"
    return f"{text}xref\n0 {size}\n{index}{ending}".encode("latin-1")


def lines(x, y, texts, size=11, font=PLAIN):
    return [(x, y + 13 * n, size, font, text) for n, text in enumerate(texts)]


def heading(x, y, text):
    return (x, y, 12, BOLD, text)

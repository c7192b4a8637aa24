"""Saves a picture of one view of a report.

usage: take_picture.py CHROMIUM PAGE VIEW PICTURE
"""

import sys

from chromium import Chromium

if len(sys.argv) != 5:
    sys.exit(__doc__)
program, page, view, picture = sys.argv[1:]
browser = Chromium(program)
try:
    browser.set_screen(width=1000, scale=1.5)
    browser.open(page, view)
    browser.save_picture(picture)
finally:
    browser.close()

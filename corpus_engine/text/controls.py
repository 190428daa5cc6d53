"""The characters that drive a terminal: escape sequences' controls and direction overrides."""

import re

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

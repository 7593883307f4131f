"""How far apart the colours of the labels are, as Label Studio shows them: at 30% on white."""

from itertools import combinations

import cv2
import numpy as np
from lxml import etree

from dictionary.page import ENTRY
from dictionary.settings import Settings
from label_configs import screens
from label_configs.kinds import Kind


def closest(count):
    """The least CIE76 difference among the first labels and the paper, and the two that have it."""
    labels = etree.fromstring(screens.config(Kind.FIELDS, Settings())).iter("Label")
    colours = [(one.get("value"), one.get("background")) for one in labels if one.get("value") != ENTRY]
    names, codes = zip(*colours[:count], ("paper", "#ffffff"), strict=True)
    tints = 0.7 + 0.3 * np.array([[list(bytes.fromhex(code[1:])) for code in codes]]) / 255
    shades = dict(zip(names, cv2.cvtColor(tints.astype(np.float32), cv2.COLOR_RGB2Lab)[0], strict=True))
    return min((float(np.linalg.norm(shades[a] - shades[b])), a, b) for a, b in combinations(names, 2))


def report():
    print("The closest of the 20 common labels' colours: ΔE {:.1f} ({} and {})".format(*closest(20)))

looks:
- {look: script Han, marker: gn}
captions:
- {caption: ¶, marker: xv}
entries:
- {sign: ■, starts: subentry}

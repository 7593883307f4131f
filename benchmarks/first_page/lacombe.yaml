entries:
- {sign: ×, starts: root}
- {sign: «, starts: derivative}
looks:
- {look: round brackets, marker: ps, within: head}
- {look: italic, marker: gn}
- {look: capitals, marker: pdv}
- {look: plain, marker: pl, after: lx}
- {look: plain, marker: xv}
captions:
- {caption: v. g.}

markers: [lx, hm, ph, vph, dialx, va, ve, is, ps, sn, ge, sge, se, xv, xn, cf, ce, an, et, sc, nt]
looks:
- {look: square brackets, marker: dialx}
- {look: square brackets, marker: ve, after: va}
- {look: slashes, marker: vph, after: va}
- {look: [round brackets, italic], marker: is, within: head}
- {look: quotation marks, marker: ce, after: cf}
- {look: italic, marker: sc, after: ge}
captions:
- {caption: ◊, marker: ge}
- {caption: ◊, marker: sge, within: subentry}

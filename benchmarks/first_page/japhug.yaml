captions:
- {caption: "dir :", marker: pdv}

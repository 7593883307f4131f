# MUDIDI: on each dictionary's best model and alphabet setting, does Mathpix's raw text help?
title: Stage 1 with and without an OCR hint
stage: transcript
after: alphabet
options:
  hint: [no, mathpix]

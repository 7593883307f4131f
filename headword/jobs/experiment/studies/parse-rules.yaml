# MUDIDI: what is gained when a person corrects the parse rules that pass 1 inferred?
title: Stage 2 with inferred and corrected parse rules
stage: fields
models: [gemini:gemini-3.1-pro-preview]
options:
  rules: [inferred, corrected]
  introduction: yes
  mdf_guidelines: yes
  fields_effort: high

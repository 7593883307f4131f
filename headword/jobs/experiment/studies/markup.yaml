# Left open by MUDIDI: do the transcript's bold and italic help a model to find the fields?
title: Stage 2 on transcripts with and without markup
stage: fields
models: [gemini:gemini-3.1-pro-preview]
options:
  markup: [yes, no]
  introduction: yes
  mdf_guidelines: yes
  fields_effort: high

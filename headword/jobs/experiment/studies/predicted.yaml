# Left open by MUDIDI: what is lost when nobody corrects the transcript? Each dictionary is read in its best way.
title: Stage 2 on gold and predicted transcripts
stage: fields
after: alphabet
models: [gemini:gemini-3.1-pro-preview]
options:
  transcript: [gold, predicted]
  introduction: yes
  mdf_guidelines: yes
  fields_effort: high

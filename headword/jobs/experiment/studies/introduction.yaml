# MUDIDI: the introduction goes to both passes, and the MDF guidelines to pass 2 only.
title: Stage 2 by introduction and MDF guidelines
stage: fields
models:
  - gemini:gemini-3.1-pro-preview
  - openai:gpt-5.5
  - openrouter:anthropic/claude-opus-4.7
options:
  introduction: [no, yes]
  mdf_guidelines: [no, yes]
  fields_effort: high

# The hooks that this repository offers to pre-commit. docs/ci.md says how to use them.
- id: groundplan
  name: Check plans
  description: Checks what the plans in a commit claim about the code, with the groundplan on your PATH.
  entry: groundplan pre-commit --
  language: system
  types: [markdown]
  require_serial: true # the files of one plan must come in one call
- id: groundplan-from-source
  name: Check plans
  description: The same check, with a groundplan that is built from this revision.
  entry: groundplan pre-commit --
  language: golang
  types: [markdown]
  require_serial: true

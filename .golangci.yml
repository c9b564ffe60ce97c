version: "2"
run:
  build-tags: [agents, browser, pgbouncer]
linters:
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - gosec
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gosec:
      excludes:
        - G115 # integer conversions: sizes are bounded where they enter
        - G204 # commands are fixed, and never go through a shell
        - G304 # paths come from the operator's settings
        - G702 # the taint forms of G204 and G304, and of requests to configured hosts
        - G703
        - G704
    misspell:
      mode: restricted
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: var-naming
  exclusions:
    rules:
      - path: _test\.go
        linters: [gosec, usestdlibvars]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

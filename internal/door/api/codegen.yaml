package: api
output: server.gen.go
generate:
  echo-server: true
additional-imports:
  - { package: github.com/groundplan/groundplan/api, alias: . }
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  prefer-skip-optional-pointer: true
  prefer-skip-optional-pointer-with-omitzero: true

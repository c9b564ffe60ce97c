# .ci/release runs GoReleaser on this file, and sets the variables that it names. Nothing is published.
version: 2
project_name: groundplan
dist: dist/.work

snapshot:
  version_template: "{{ .Env.RELEASE_VERSION }}"
release:
  disable: true
changelog:
  disable: true

builds:
  - main: ./cmd/groundplan
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    flags: [-trimpath, -buildvcs=false]
    tags: [netgo, osusergo]
    # The parsers are written in C, and zig compiles that for every target.
    env:
      - CGO_ENABLED=1
      - >-
        CC=zig cc -target {{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-
        {{- if eq .Os "linux" }}linux-musl{{ else if eq .Os "darwin" }}macos{{ else }}windows-gnu{{ end }}
      - 'C_INCLUDE_PATH={{ if eq .Os "darwin" }}{{ .Env.MACOS_STUBS }}/include{{ end }}'
    ldflags:
      - -s -w -X main.version={{ .Version }}
      - '{{ if eq .Os "linux" }}-linkmode=external -extldflags=-static{{ end }}'
      - '{{ if eq .Os "darwin" }}"-extldflags=-L{{ .Env.MACOS_STUBS }} -F{{ .Env.MACOS_STUBS }}"{{ end }}'

archives:
  - name_template: "groundplan_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [README.md, docs, api/openapi.yaml, docker-compose.yml, .github/actions, .claude-plugin, .plugins]
    format_overrides:
      - goos: windows
        formats: [zip]

nfpms:
  - formats: [deb, rpm]
    file_name_template: "groundplan_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    description: Checks plans against the code, and holds changes to their plans
    maintainer: Groundplan
    section: devel
    dependencies: [git]
    suggests: [postgresql]

brews:
  - description: Checks plans against the code, and holds changes to their plans
    homepage: "{{ .Env.DOWNLOAD_URL }}"
    url_template: "{{ .Env.DOWNLOAD_URL }}/{{ .ArtifactName }}"
    skip_upload: true
    repository: { owner: unpublished, name: unpublished } # GoReleaser writes no formula without one
    install: bin.install "groundplan"
    test: assert_match version.to_s, shell_output("#{bin}/groundplan version")

checksum:
  disable: true # .ci/release writes them, to take in the formula and the bare binaries

name: Groundplan
description: Checks the plans of a pull request against the code, and holds its change to the plan that it carries out.
inputs:
  url:
    description: The address of your team's service, which gives the command and has the linked plans.
    default: ""
  key:
    description: An API key of that service, with the scope plans:read. Only plans on the service need it.
    default: ""
  build:
    description: Whether to build the command from this action's own source even though there is a url.
    default: "false"
  strict:
    description: Whether to fail on all that `verify --strict` fails on.
    default: "false"
  comment:
    description: Whether to keep one comment on the pull request up to date.
    default: "true"
runs:
  using: composite
  # Inputs reach the shell only as variables, so no text of a pull request can become a command.
  steps:
    - name: Download Groundplan
      if: inputs.url != '' && inputs.build != 'true'
      shell: bash
      env:
        GROUNDPLAN_URL: ${{ inputs.url }}
      run: |
        fail() { echo "::error::$1"; exit 2; }
        [[ $GROUNDPLAN_URL =~ ^(https://|http://(127\.0\.0\.1|localhost)(:[0-9]+)?/?$) ]] || fail "The input url must start with https://."
        case $RUNNER_ARCH in X64) arch=amd64 ;; ARM64) arch=arm64 ;; *) fail "There is no binary for $RUNNER_ARCH. Set the input build to true." ;; esac
        case $RUNNER_OS in macOS) name=groundplan-darwin-$arch ;; Windows) name=groundplan-windows-$arch.exe ;; *) name=groundplan-linux-$arch ;; esac
        mkdir -p "$RUNNER_TEMP/groundplan"
        cd "$RUNNER_TEMP/groundplan"
        download() {
          curl --fail --silent --show-error --retry 5 --max-time 600 --output "$1" "${GROUNDPLAN_URL%/}/download/$1" ||
            fail "The service did not give $1."
        }
        download SHA256SUMS
        grep " $name\$" SHA256SUMS >wanted || fail "The service offers no $name. Give it GROUNDPLAN_DOWNLOADS, or set the input build to true."
        download "$name"
        if command -v shasum >/dev/null; then sum=(shasum -a 256); else sum=(sha256sum); fi
        "${sum[@]}" -c wanted || fail "$name does not have its checksum. If the service is being upgraded, run the job again."
        chmod +x "$name"
        mv "$name" "groundplan${name##*-"$arch"}"
    - name: Set up Go
      if: inputs.url == '' || inputs.build == 'true'
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - name: Build Groundplan
      if: inputs.url == '' || inputs.build == 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        [ -d cmd/groundplan ] || { echo "::error::This copy of the action has no source to build. Give it the input url."; exit 2; }
        GOWORK=off GOTOOLCHAIN=auto go build -trimpath -buildvcs=false -o "$RUNNER_TEMP/groundplan/" ./cmd/groundplan
    - name: Check and verify
      shell: bash
      env:
        GROUNDPLAN_URL: ${{ inputs.url }}
        GROUNDPLAN_KEY: ${{ inputs.key }}
        GITHUB_TOKEN: ${{ github.token }}
        STRICT: ${{ inputs.strict }}
        COMMENT: ${{ inputs.comment }}
      run: |
        "$RUNNER_TEMP/groundplan/groundplan" ci --strict="$STRICT" --comment="$COMMENT"

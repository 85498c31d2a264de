version: "2"

run:
  build-tags: [gosseract, disable_grpc_modules]

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - intrange
    - misspell
    - nolintlint
    - unconvert
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions: # messages to the user: there is nobody to tell if they fail
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      checks: [all]
  exclusions:
    rules:
      # What is written is closed explicitly and checked; a deferred Close is for reading.
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [foxing]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

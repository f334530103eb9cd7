version: "2"
run:
  build-tags: [services]
linters:
  default: standard
  enable: [copyloopvar, errorlint, misspell, nolintlint, unconvert, unparam, usetesting, wastedassign]
  settings:
    errcheck:
      # Closing a file that was only read cannot lose anything.
      exclude-functions: ["(*os.File).Close", "(io.Closer).Close"]
    usetesting:
      # Root's test servers need folders that another user can reach.
      os-mkdir-temp: false
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

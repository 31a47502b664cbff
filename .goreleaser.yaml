# goreleaser release --snapshot --clean builds every archive in dist. See docs/contributing.md.
version: 2
project_name: cogpad

before:
  hooks:
    - go run ./tools/notices build/NOTICES.txt
    - go run ./tools/tonotebook build/notebooks docs/tutorial.md docs/own-task.md

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X cogpad/repl/cli.commit={{ .FullCommit }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: 'cogpad_{{ if eq .Os "darwin" }}macos{{ else }}{{ .Os }}{{ end }}_{{ .Arch }}'
    wrap_in_directory: cogpad
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - docs/*
      - { src: build/NOTICES.txt, strip_parent: true }
      - { src: build/notebooks/*, dst: notebooks, strip_parent: true }

checksum:
  name_template: checksums.txt

changelog:
  disable: true

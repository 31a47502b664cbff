package batch

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cogpad/repl/journal"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
	"cogpad/stdlib/host"
)

var relativeImport = regexp.MustCompile(`(?ms)^\s*import\b.*?"(\.\.?/[^"]*)"`)

// Compose returns a session as a file to be saved at path, and any reasons why its replay may differ.
func Compose(path string, session *sandbox.Session) (file script.File, warnings []string) {
	settings, records := session.Settings(), session.Records()
	var leftOut []string
	file = script.File{Saved: true, Seed: settings.Seed}
	var comments strings.Builder
	for _, record := range records {
		comments.WriteString(record.Comments)
		if record.LeftOut == "" && record.Folders < len(settings.Allow) && strings.Contains(record.Result.Error, "--allow") {
			record.LeftOut = "it was refused a folder before :allow"
		}
		if record.LeftOut != "" {
			if !strings.HasSuffix(comments.String(), "\n\n") {
				comments.WriteString("\n")
			}
			comments.WriteString(script.Commented("Left out ("+record.LeftOut+"):\n"+record.Entry.Source) + "\n")
			leftOut = append(leftOut, sandbox.Quote(record.Entry.Source))
			continue
		}
		if match := relativeImport.FindStringSubmatch(record.Entry.Source); match != nil && !sameFolder(path, record.Entry.File) {
			warnings = append(warnings, fmt.Sprintf("the saved file will look for %q beside itself, which is not where this session found it", match[1]))
		}
		entryText := script.Entry{Source: record.Entry.Source, Above: comments.String()}
		file.Steps = append(file.Steps, script.Step{Entry: entryText, Result: record.Result})
		comments.Reset()
	}
	file.Below = comments.String() + session.Notes()
	if len(leftOut) == 1 {
		warnings = append(warnings, leftOut[0]+" did not finish, and is kept as a comment; a replay may differ")
	} else if len(leftOut) > 1 {
		warnings = append(warnings, fmt.Sprintf("%s and %d more did not finish, and are kept as comments; a replay may differ", leftOut[0], len(leftOut)-1))
	}
	for _, source := range editedSources(records) {
		warnings = append(warnings, source+" was edited between imports, and a replay will see only one version; cogpad replay --update records the results of that one")
	}
	if len(settings.Allow) > 0 {
		warnings = append(warnings, "a file cannot allow itself a folder, so its replay may need --allow "+strings.Join(settings.Allow, " --allow "))
	}
	return file, warnings
}

// editedSources lists the Go files of which the records read more than one version.
func editedSources(records []journal.Record) []string {
	var edited []string
	first := map[string]string{}
	for _, record := range records {
		for _, read := range record.Reads {
			if hash, seen := first[read.Path]; !seen {
				first[read.Path] = read.Hash
			} else if hash != read.Hash && filepath.Ext(read.Path) == ".go" && !slices.Contains(edited, read.Path) {
				edited = append(edited, read.Path)
			}
		}
	}
	return edited
}

func sameFolder(a, b string) bool {
	a, _ = filepath.Abs(filepath.Dir(a))
	b, _ = filepath.Abs(filepath.Dir(b))
	return a == b
}

// WriteFile gives the file at path its new text, whole or not at all.
func WriteFile(path, text string) error {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; name a file, as in %s", path, filepath.Join(path, "session.cog"))
	}
	folder, err := host.New(host.Config{Dir: filepath.Dir(path)})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer folder.Close()
	return folder.Replace(filepath.Base(path), func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

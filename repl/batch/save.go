package batch

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"cogpad/repl/journal"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
	"cogpad/stdlib/host"
)

var relativeImport = regexp.MustCompile(`(?ms)^\s*import\b.*?"(\.\.?/[^"]*)"`)

// Compose returns a session as a file to be saved at path, and any reasons why its replay may differ.
func Compose(path string, settings journal.Settings, records []journal.Record) (file script.File, warnings []string) {
	file = script.File{Saved: true, Seed: settings.Seed}
	var comments strings.Builder
	for _, record := range records {
		comments.WriteString(record.Comments)
		entry := sandbox.Quote(record.Entry.Source)
		if record.LeftOut == "" && record.Folders < len(settings.Allow) && strings.Contains(record.Result.Error, "--allow") {
			record.LeftOut = "it was refused a folder before :allow"
		}
		if record.LeftOut != "" {
			if !strings.HasSuffix(comments.String(), "\n\n") {
				comments.WriteString("\n")
			}
			comments.WriteString(script.Commented("Left out ("+record.LeftOut+"):\n"+record.Entry.Source) + "\n")
			warnings = append(warnings, entry+" did not finish, and is kept as a comment; a replay may differ")
			continue
		}
		if match := relativeImport.FindStringSubmatch(record.Entry.Source); match != nil && !sameFolder(path, record.Entry.File) {
			warnings = append(warnings, fmt.Sprintf("the saved file will look for %q beside itself, which is not where this session found it", match[1]))
		}
		entryText := script.Entry{Source: record.Entry.Source, Above: comments.String()}
		file.Steps = append(file.Steps, script.Step{Entry: entryText, Result: record.Result})
		comments.Reset()
	}
	file.Below = comments.String()
	if len(settings.Allow) > 0 {
		warnings = append(warnings, "a file cannot allow itself a folder, so its replay may need --allow "+strings.Join(settings.Allow, " --allow "))
	}
	return file, warnings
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
